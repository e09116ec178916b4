package object

import (
	"errors"
	"time"

	"google.golang.org/protobuf/encoding/protowire"
)

// The field numbers below come from generated.proto in k8s.io/api/core/v1 and in apimachinery's meta/v1. The generated
// types are not used, because they would link the whole core API, slow down start-up, and decode fields that no rule
// reads. A test compares this decoder with the JSON decoder on a real server.

var errProtobuf = errors.New("a pod's protobuf is malformed")

// field is one field of a protobuf message.
type field struct {
	number protowire.Number
	n      uint64
	data   []byte
}

func (f field) text() string { return string(f.data) }

// integer reads an int32 or an int64, both of which are written with their sign extended.
func (f field) integer() int { return int(int64(f.n)) }

// generation treats 0 as unknown, to match JSON, which omits a zero.
func (f field) generation() Generation { return Generation{N: int64(f.n), Known: f.n != 0} }

// wire reads protobuf messages, and remembers whether any was malformed.
type wire struct{ malformed bool }

func (w *wire) each(message []byte, visit func(field)) {
	for len(message) > 0 {
		number, kind, size := protowire.ConsumeTag(message)
		f := field{number: number}
		if size >= 0 {
			switch message = message[size:]; kind {
			case protowire.VarintType:
				f.n, size = protowire.ConsumeVarint(message)
			case protowire.BytesType:
				f.data, size = protowire.ConsumeBytes(message)
			default:
				size = protowire.ConsumeFieldValue(number, kind, message)
			}
		}
		if size < 0 {
			w.malformed = true
			return
		}
		message = message[size:]
		visit(f)
	}
}

// find returns one field of a message.
func (w *wire) find(message []byte, number protowire.Number) (found field) {
	w.each(message, func(f field) {
		if f.number == number {
			found = f
		}
	})
	return found
}

func (w *wire) count(message []byte, number protowire.Number) (n int) {
	w.each(message, func(f field) {
		if f.number == number {
			n++
		}
	})
	return n
}

func (w *wire) timestamp(f field) Timestamp {
	if len(f.data) == 0 {
		return ""
	}
	return Timestamp(time.Unix(int64(w.find(f.data, 1).n), 0).UTC().Format(time.RFC3339))
}

// DecodePod reads a pod's protobuf, and gives what Decode gives for its JSON when whole is not set.
func DecodePod(message []byte) (*Object, error) {
	var w wire
	var meta []byte
	o := &Object{Pod: &Pod{}}
	w.each(message, func(f field) {
		switch f.number {
		case 1:
			meta = f.data
			w.each(f.data, func(f field) { w.meta(&o.Meta, f) })
		case 2:
			w.each(f.data, func(f field) { w.podSpec(&o.Pod.Spec, f) })
		case 3:
			if n := w.count(f.data, 2); n > 0 { // preallocate, since growing would double the garbage
				o.Pod.Status.Conditions = make(Conditions, 0, n)
			}
			w.each(f.data, func(f field) { w.podStatus(o.Pod, f) })
		}
	})
	if o.mayHaveNewImage() {
		var managed []managedFields
		w.each(meta, func(f field) {
			if f.number == 17 {
				managed = append(managed, managedFields{Time: w.timestamp(w.find(f.data, 4)), Fields: w.find(w.find(f.data, 7).data, 1).data})
			}
		})
		o.Pod.ImageWrittenAt = o.lastImageWrite(managed)
	}
	if o.mayBeHelmHook() {
		w.each(meta, func(f field) {
			if f.number == 12 && w.find(f.data, 1).text() == helmHook {
				o.Pod.helmHook = w.find(f.data, 2).text()
			}
		})
	}
	if w.malformed || o.Name == "" {
		return nil, errProtobuf
	}
	return o, nil
}

func (w *wire) meta(m *Meta, f field) {
	switch f.number {
	case 1:
		m.Name = f.text()
	case 3:
		m.Namespace = f.text()
	case 5:
		m.UID = f.text()
	case 6:
		m.ResourceVersion = f.text()
	case 7:
		m.Generation = f.generation()
	case 8:
		m.Created = w.timestamp(f)
	case 9:
		m.Deleted = w.timestamp(f)
	case 10:
		m.GracePeriod = new(f.integer())
	case 11:
		if m.Labels == nil {
			m.Labels = map[string]string{}
		}
		m.Labels[w.find(f.data, 1).text()] = w.find(f.data, 2).text()
	case 13:
		m.Owners = append(m.Owners, Owner{
			Kind: w.find(f.data, 1).text(), Name: w.find(f.data, 3).text(), UID: w.find(f.data, 4).text(),
			APIVersion: w.find(f.data, 5).text(), Controller: w.find(f.data, 6).n != 0,
		})
	case 14:
		m.Finalizers = append(m.Finalizers, f.text())
	}
}

func (w *wire) podSpec(s *PodSpec, f field) {
	switch f.number {
	case 1: // volume, volumeSource, persistentVolumeClaim, claimName
		if claim := w.find(w.find(w.find(f.data, 2).data, 10).data, 1).text(); claim != "" {
			s.PVCs = append(s.PVCs, claim)
		}
	case 2:
		s.Containers = append(s.Containers, w.container(f.data))
	case 3:
		s.RestartPolicy = f.text()
	case 4:
		s.GracePeriod = f.integer()
	case 20:
		s.InitContainers = append(s.InitContainers, w.container(f.data))
	case 28:
		s.ReadinessGates = append(s.ReadinessGates, ReadinessGate{w.find(f.data, 1).text()})
	}
}

func (w *wire) container(message []byte) (c Container) {
	w.each(message, func(f field) {
		switch f.number {
		case 1:
			c.Name = f.text()
		case 2:
			c.Image = f.text()
		case 11:
			c.ReadinessProbe = &struct{}{}
		case 24:
			c.RestartPolicy = f.text()
		}
	})
	return c
}

func (w *wire) podStatus(p *Pod, f field) {
	switch s := &p.Status; f.number {
	case 1:
		s.Phase = f.text()
	case 2:
		s.Conditions = append(s.Conditions, w.condition(f.data))
	case 3:
		s.Message = f.text()
	case 4:
		s.Reason = f.text()
	case 8:
		s.Containers = append(s.Containers, w.containerStatus(f.data))
	case 10:
		s.InitContainers = append(s.InitContainers, w.containerStatus(f.data))
	case 17:
		s.Observed = f.generation()
	}
}

func (w *wire) condition(message []byte) (c Condition) {
	w.each(message, func(f field) {
		switch f.number {
		case 1:
			c.Type = f.text()
		case 2:
			c.Status = f.text()
		case 5:
			c.Reason = f.text()
		case 6:
			c.Message = f.text()
		case 7:
			c.Observed = f.generation()
		}
	})
	return c
}

func (w *wire) containerStatus(message []byte) (c ContainerStatus) {
	w.each(message, func(f field) {
		switch f.number {
		case 1:
			c.Name = f.text()
		case 2:
			c.State = w.state(f.data)
		case 3:
			c.Last = w.state(f.data)
		case 4:
			c.Ready = f.n != 0
		case 5:
			c.Restarts = f.integer()
		case 6:
			c.Image = f.text()
		case 7:
			c.ImageID = f.text()
		}
	})
	return c
}

func (w *wire) state(message []byte) (s ContainerState) {
	w.each(message, func(f field) {
		switch f.number {
		case 1:
			s.Waiting = &Waiting{Reason: w.find(f.data, 1).text(), Message: w.find(f.data, 2).text()}
		case 2:
			s.Running = &Running{StartedAt: w.timestamp(w.find(f.data, 1))}
		case 3:
			s.Terminated = &Termination{
				ExitCode: w.find(f.data, 1).integer(), Reason: w.find(f.data, 3).text(), Message: w.find(f.data, 4).text(),
				StartedAt: w.timestamp(w.find(f.data, 5)), FinishedAt: w.timestamp(w.find(f.data, 6)),
			}
		}
	})
	return s
}

// DecodeListMeta reads a list's resource version, and the token for its next page, from protobuf.
func DecodeListMeta(message []byte) (version, next string) {
	var w wire
	return w.find(message, 2).text(), w.find(message, 3).text()
}
