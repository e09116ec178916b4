package testcluster

import (
	"bytes"
	"net"
	"time"
)

// Relay copies between two connections in the background, and adds a time to each round trip.
func Relay(a, b net.Conn, roundTrip time.Duration) {
	go copyLate(a, b, roundTrip/2)
	go copyLate(b, a, roundTrip/2)
}

func copyLate(to, from net.Conn, delay time.Duration) {
	type packet struct {
		data []byte
		due  time.Time
	}
	packets := make(chan packet, 4096)
	go func() {
		for p := range packets {
			time.Sleep(time.Until(p.due))
			_, _ = to.Write(p.data)
		}
		_ = to.Close()
	}()
	defer close(packets)
	buffer := make([]byte, 64<<10)
	for {
		n, err := from.Read(buffer)
		packets <- packet{bytes.Clone(buffer[:n]), time.Now().Add(delay)}
		if err != nil {
			return
		}
	}
}
