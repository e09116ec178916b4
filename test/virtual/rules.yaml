- apiVersion: example.com/v1
  kind: Database
  error: status.phase == 'Broken'
  current: status.phase == 'Serving'
  message: "'it is ' + status.phase"
