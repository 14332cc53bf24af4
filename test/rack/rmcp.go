package rack

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"net"
	"slices"
)

// The session layer of IPMI 2.0 over a LAN (RMCP+), with cipher suite 17 alone: HMAC-SHA256 and AES-128.
const (
	rmcpHeader = "\x06\x00\xff\x07"
	// A client asks for the BMC's capabilities in the format of IPMI 1.5, and does all else in that of 2.0.
	formatV15, formatV20         = 0x00, 0x06
	headerSizeV15, headerSizeV20 = 10, 12

	payloadMessage, payloadOpen, payloadRAKP1, payloadRAKP3 = 0x00, 0x10, 0x12, 0x14
	payloadSealed                                           = 0xc0

	statusOK, statusUnknownUser, statusWrongProof = 0x00, 0x0d, 0x0f

	administrator = 4
	// blockSize is that of AES, of each side's random number, of the GUID and of a signature.
	blockSize = 16
)

type session struct {
	clientID, ownID         []byte
	clientRandom, ownRandom []byte
	// user is the role, the name's length and the name, as the proofs cover them.
	user     []byte
	signing  []byte
	block    cipher.Block
	sequence uint32
}

type lanChannel struct {
	bmc      *BMC
	guid     []byte
	sessions map[string]*session
}

// serveIPMI answers IPMI over LAN until the connection is closed.
func (b *BMC) serveIPMI(connection net.PacketConn) {
	channel := lanChannel{bmc: b, guid: random(blockSize), sessions: map[string]*session{}}
	for {
		packet := make([]byte, 1024)
		size, client, err := connection.ReadFrom(packet)
		if err != nil {
			return
		}
		if request, ok := bytes.CutPrefix(packet[:size], []byte(rmcpHeader)); ok {
			if reply := channel.answer(request); reply != nil {
				_, _ = connection.WriteTo(append([]byte(rmcpHeader), reply...), client) // The client asks again.
			}
		}
	}
}

// answer returns nil for a packet that a BMC drops.
func (c *lanChannel) answer(packet []byte) []byte {
	if len(packet) < headerSizeV20 || !c.bmc.machine.Reachable() || c.bmc.currentQuirks().Hangs {
		return nil
	}
	if packet[0] == formatV15 {
		reply := answerMessage(packet[headerSizeV15:], describeChannel)
		return slices.Concat(make([]byte, headerSizeV15-1), []byte{byte(len(reply))}, reply)
	}
	kind, payload := packet[1], packet[headerSizeV20:]
	noSession := make([]byte, 4)
	switch {
	case kind == payloadMessage:
		return frame(kind, noSession, 0, answerMessage(payload, describeChannel))
	case kind == payloadOpen && len(payload) >= 32:
		return frame(kind+1, noSession, 0, c.open(payload))
	case kind == payloadRAKP1 && len(payload) >= 28 && c.sessions[string(payload[4:8])] != nil:
		return frame(kind+1, noSession, 0, c.prove(c.sessions[string(payload[4:8])], payload))
	case kind == payloadRAKP3 && len(payload) >= 8 && c.sessions[string(payload[4:8])] != nil:
		return frame(kind+1, noSession, 0, c.admit(c.sessions[string(payload[4:8])], payload))
	case kind == payloadSealed|payloadMessage && c.sessions[string(packet[2:6])] != nil:
		return c.answerSealed(c.sessions[string(packet[2:6])], packet)
	}
	return nil
}

func frame(kind byte, sessionID []byte, sequence uint32, payload []byte) []byte {
	header := binary.LittleEndian.AppendUint32(append([]byte{formatV20, kind}, sessionID...), sequence)
	return append(binary.LittleEndian.AppendUint16(header, uint16(len(payload))), payload...)
}

func (c *lanChannel) open(request []byte) []byte {
	s := &session{clientID: request[4:8], ownID: random(4), ownRandom: random(blockSize)}
	c.sessions[string(s.ownID)] = s
	algorithms := request[8:32]
	return slices.Concat([]byte{request[0], statusOK, administrator, 0}, s.clientID, s.ownID, algorithms)
}

// prove shows the client that the BMC knows the user's password. This is where a client learns that its own is wrong.
func (c *lanChannel) prove(s *session, request []byte) []byte {
	login := c.bmc.machine.Login()
	if string(request[28:]) != login.Username {
		return slices.Concat([]byte{request[0], statusUnknownUser, 0, 0}, s.clientID)
	}
	s.clientRandom, s.user = request[8:24], slices.Concat(request[24:25], request[27:])
	proof := sign([]byte(login.Password), s.clientID, s.ownID, s.clientRandom, s.ownRandom, c.guid, s.user)
	return slices.Concat([]byte{request[0], statusOK, 0, 0}, s.clientID, s.ownRandom, c.guid, proof)
}

// admit checks the client's proof, and derives the session's keys.
func (c *lanChannel) admit(s *session, request []byte) []byte {
	password := []byte(c.bmc.machine.Login().Password)
	if !hmac.Equal(request[8:], sign(password, s.ownRandom, s.clientID, s.user)) {
		delete(c.sessions, string(s.ownID))
		return slices.Concat([]byte{request[0], statusWrongProof, 0, 0}, s.clientID)
	}
	key := sign(password, s.clientRandom, s.ownRandom, s.user)
	derive := func(constant byte) []byte { return sign(key, bytes.Repeat([]byte{constant}, 20)) }
	if s.signing == nil {
		c.bmc.openSessions.Add(1)
	}
	s.signing = derive(1)
	s.block, _ = aes.NewCipher(derive(2)[:blockSize]) // Only a key of the wrong size is refused.
	return slices.Concat([]byte{request[0], statusOK, 0, 0}, s.clientID, sign(key, s.clientRandom, s.ownID, c.guid)[:blockSize])
}

func (c *lanChannel) answerSealed(s *session, packet []byte) []byte {
	message := s.unseal(packet)
	if message == nil {
		return nil
	}
	return s.seal(answerMessage(message, func(asked command, data []byte) []byte {
		if asked == closeSession {
			delete(c.sessions, string(s.ownID))
			c.bmc.openSessions.Add(-1)
			return completed()
		}
		return c.bmc.execute(asked, data)
	}))
}

func (s *session) unseal(packet []byte) []byte {
	size, end := int(binary.LittleEndian.Uint16(packet[headerSizeV20-2:])), len(packet)-blockSize
	if s.block == nil || size < 2*blockSize || size%blockSize != 0 || headerSizeV20+size > end ||
		!hmac.Equal(packet[end:], sign(s.signing, packet[:end])[:blockSize]) {
		return nil
	}
	vector, text := packet[headerSizeV20:][:blockSize], packet[headerSizeV20:][blockSize:size]
	cipher.NewCBCDecrypter(s.block, vector).CryptBlocks(text, text)
	return text[:max(0, len(text)-1-int(text[len(text)-1]))]
}

func (s *session) seal(message []byte) []byte {
	padding := byte(0)
	for (len(message)+1)%blockSize != 0 {
		padding++
		message = append(message, padding)
	}
	text, vector := append(slices.Clone(message), padding), random(blockSize)
	cipher.NewCBCEncrypter(s.block, vector).CryptBlocks(text, text)
	s.sequence++
	// What is signed ends on a multiple of four: two bytes of padding, their count, and a constant.
	packet := append(frame(payloadSealed|payloadMessage, s.clientID, s.sequence, slices.Concat(vector, text)), 0xff, 0xff, 2, 0x07)
	return append(packet, sign(s.signing, packet)[:blockSize]...)
}

func sign(key []byte, parts ...[]byte) []byte {
	mac := hmac.New(sha256.New, key)
	mac.Write(slices.Concat(parts...))
	return mac.Sum(nil)
}

func random(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.Read(data) // It never fails.
	return data
}
