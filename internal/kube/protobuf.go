package kube

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"slices"

	"github.com/kubewait/kubewait/internal/object"
)

// protobufType is the API server's binary encoding. The server encodes a list of pods several times faster in protobuf
// than in JSON.
const protobufType = "application/vnd.kubernetes.protobuf"

// messageReader reads the fields of a message as they arrive. Every field of the messages that it is used for is
// itself a message or a string.
type messageReader struct {
	*bufio.Reader
	buffer []byte
}

// next returns a field's number and size, or io.EOF at the end of the input.
func (m *messageReader) next() (number uint64, size int64, err error) {
	tag, err := binary.ReadUvarint(m)
	if err != nil {
		return 0, 0, err
	}
	length, err := binary.ReadUvarint(m)
	if err != nil || tag&7 != 2 || length > 1<<40 {
		return 0, 0, io.ErrUnexpectedEOF
	}
	return tag >> 3, int64(length), nil
}

// value reads the next size bytes. The result is valid until the next call.
func (m *messageReader) value(size int64) ([]byte, error) {
	const largestObject = 64 << 20
	if size > largestObject {
		return nil, errNotKubernetes
	}
	m.buffer = slices.Grow(m.buffer[:0], int(size))[:size]
	if _, err := io.ReadFull(m, m.buffer); err != nil {
		return nil, io.ErrUnexpectedEOF
	}
	return m.buffer, nil
}

// readPods reads one page of a PodList. The body is a magic number and then a runtime.Unknown, whose field 2 holds the
// list.
func readPods(body io.Reader, got *snapshot) (next string, err error) {
	envelope := &messageReader{Reader: bufio.NewReader(body)}
	if magic, err := envelope.value(4); err != nil || string(magic) != "k8s\x00" {
		return "", errNotKubernetes
	}
	for {
		number, size, err := envelope.next()
		if err == nil && number == 2 {
			return readPodList(&io.LimitedReader{R: envelope, N: size}, got)
		}
		if err == nil {
			_, err = envelope.value(size)
		}
		if err != nil {
			return "", errNotKubernetes
		}
	}
}

func readPodList(list *io.LimitedReader, got *snapshot) (next string, err error) {
	pods := object.NewPodDecoder()
	for m := (&messageReader{Reader: bufio.NewReaderSize(list, 64<<10)}); ; {
		number, size, err := m.next()
		if errors.Is(err, io.EOF) && list.N == 0 { // a list truncated between two pods must not look complete
			return next, nil
		}
		var data []byte
		if err == nil {
			data, err = m.value(size)
		}
		var pod *object.Object
		switch {
		case err != nil:
		case number == 1:
			got.version, next = object.DecodeListMeta(data)
		case number == 2:
			pod, err = pods.Decode(data)
			got.objects = append(got.objects, pod)
		}
		if err != nil {
			return "", err
		}
	}
}
