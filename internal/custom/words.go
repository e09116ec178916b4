package custom

import (
	"slices"
	"strings"
)

// The words of the general rule. Unless a comment says otherwise, each is compared whole,
// without letter case, spaces, dashes and underscores.
// docs/custom-resources.md points users to this file.
const (
	// troubleTypes are the conditions that hold a resource back while they are True, also beside Ready=True.
	troubleTypes = `Degraded Failed Failure Error ReconcileError InvalidSpec NotReady Fallback Hibernation Reconciling
		Updating Upgrading Disrupting`
	// vetoTypes hold a resource back while they are False: the last change was not applied, or what was applied does
	// not work.
	vetoTypes = `Available Healthy Succeeded Synced ResourceSynced Reconciled ReconcileSuccess Valid Accepted Installed UpToDate`
	// doneTypes stand for the whole resource where it has no Ready condition.
	doneTypes = `Ready Available Healthy Succeeded Successful Success Complete Completed Running Active Deployed Established
		Provisioned Installed Reconciled ReconcileSuccess ReconcileComplete Applied Programmed Published Issued Bound
		ResourceSynced RemoteSynced ConfigSynced ResourcesUpToDate AllReplicasReady PodsReady DeploymentReady DeploymentAvailable ClusterReady`
	// acceptedTypes say only that the controller has taken the spec.
	acceptedTypes = `Synced Accepted Admitted Valid Configured`

	// The endings are compared with the last word of a CamelCase name. finishedEndings end the reasons that mean
	// Progressing is done. partEndings end the types of the conditions on a part of a resource. failedEndings end the
	// names that mean a failure.
	finishedEndings = `Ready Available Healthy Complete Completed Succeeded Successful Success Reconciled Deployed`
	partEndings     = `Ready Available Healthy Synced Valid Accepted Resolved Refs Installed Deployed`
	failedEndings   = `Error Failed Failure Degraded Invalid Unhealthy Terminal Exceeded Aborted NotReady`
	// phaseEndings end the names of fields that may hold the phase of a part, such as dbState.
	phaseEndings = `Phase State Status Health`

	phaseFields = `phase state status health healthStatus health.status health.state currentState currentStatus
		updateStatus compliant printableStatus lifecycleState provisioningState clusterState clusterStatus
		PostgresClusterStatus jobStatus.state`
	readyPhases = `Ready Available Healthy Succeeded Successful Success Complete Completed Bound Deployed Established
		Provisioned Installed Synced Synchronized InSync Reconciled Applied Online Green OK Up UpToDate Operational Done
		Finished Programmed Published Stable Normal Serving Issued Passed True Enabled Exists Compliant Updated Activated
		Live Converged Enforced CreateComplete UpdateComplete`
	// runningPhases mean ready too, except for a kind that ends in one of runKinds, which has yet to finish.
	runningPhases = `Running Active Accepted Admitted Valid Configured Connected`
	runKinds      = `Job Run Workflow Backup Restore Build Migration Snapshot Task Test Import Export Request Execution Experiment`
	// troublePhases hold a resource back, also beside Ready=True.
	troublePhases = `Failed Failure Error Invalid Degraded Unhealthy Unavailable NotReady Unknown Red Yellow Down Offline Stopped Paused
		Suspended Pending Progressing InProgress Reconciling Creating Updating Upgrading Provisioning Initializing
		Installing Deploying Starting Restarting Scaling Waiting Deleting Terminating`
	// partPhases hold a resource back when one of its parts has them, unless the resource has Ready=True. Stopped and
	// the like are not listed, since a part may be switched off on purpose.
	partPhases = `Failed Failure Error Degraded Unhealthy Red NotReady Pending Initializing Creating`
)

// hasWord reports whether a list that is separated by spaces has a word.
func hasWord(list, word string) bool {
	word = strings.Join(strings.FieldsFunc(word, isSeparator), "")
	return slices.ContainsFunc(strings.Fields(list), func(each string) bool { return strings.EqualFold(each, word) })
}

func isSeparator(r rune) bool { return r == ' ' || r == '_' || r == '-' }

// endsInWord reports whether a name in CamelCase ends in one of the words of a list.
func endsInWord(list, name string) bool {
	return slices.ContainsFunc(strings.Fields(list), func(word string) bool { return strings.HasSuffix(name, word) })
}

// namesTrouble reports whether a type, a reason or a phase says that something has failed or is still at work.
func namesTrouble(name string) bool {
	denied := strings.HasPrefix(name, "No") && !strings.HasPrefix(name, "Node") && name != "NotReady" // as in NoError
	return !denied && (hasWord(troublePhases, name) || endsInWord(failedEndings+" Pending Progressing InProgress", name))
}
