package rack

import "slices"

// command is an IPMI network function and a number within it.
type command struct{ function, number byte }

var (
	getChassisStatus    = command{0x00, 0x01}
	controlChassis      = command{0x00, 0x02}
	setBootOptions      = command{0x00, 0x08}
	getBootOptions      = command{0x00, 0x09}
	getDeviceID         = command{0x06, 0x01}
	getSystemGUID       = command{0x06, 0x37}
	getAuthCapabilities = command{0x06, 0x38}
	setPrivilege        = command{0x06, 0x3b}
	closeSession        = command{0x06, 0x3c}
	getCipherSuites     = command{0x06, 0x54}
)

// The codes with which a reply begins.
const (
	codeCompleted      = 0x00
	codeUnknownCommand = 0xc1
	codeBadData        = 0xcc
	codeWrongState     = 0xd5
)

// The boot option that chooses a device, and the bits of its first byte.
const (
	bootFlags                          = 5
	flagValid, flagPersistent, flagEFI = 0x80, 0x40, 0x20
)

// bootDevices are the values of the boot flags' second byte.
var bootDevices = map[Device]byte{Network: 0x04, Disk: 0x08, CD: 0x14}

func completed(data ...byte) []byte { return append([]byte{codeCompleted}, data...) }

// answerMessage wraps what a command returns as the reply to a message.
func answerMessage(message []byte, execute func(command, []byte) []byte) []byte {
	const headerSize = 6
	if len(message) <= headerSize {
		return nil
	}
	responder, function, requester, sequence, number := message[0], message[1]>>2, message[3], message[4], message[5]
	result := execute(command{function, number}, message[headerSize:len(message)-1])
	return slices.Concat(withChecksum(requester, (function+1)<<2), withChecksum(append([]byte{responder, sequence, number}, result...)...))
}

func withChecksum(data ...byte) []byte {
	var sum byte
	for _, each := range data {
		sum -= each
	}
	return append(data, sum)
}

// describeChannel answers the two commands that need no session.
func describeChannel(asked command, _ []byte) []byte {
	const channel = 1
	switch asked {
	case getAuthCapabilities:
		const extended, namedUsers, onlyV20 = 0x80, 0x04, 0x02
		return completed(channel, extended, namedUsers, onlyV20, 0, 0, 0, 0)
	case getCipherSuites:
		const record, suite, authentication, integrity, confidentiality = 0xc0, 17, 0x03, 0x44, 0x81
		return completed(channel, record, suite, authentication, integrity, confidentiality)
	}
	return []byte{codeUnknownCommand}
}

func (b *BMC) execute(asked command, data []byte) []byte {
	switch {
	case asked == setPrivilege:
		return completed(administrator)
	case asked == getDeviceID:
		const version20, hasChassis = 0x02, 0x80
		return completed(0x20, 1, 1, 0, version20, hasChassis, 0, 0, 0, 0, 0)
	case asked == getSystemGUID:
		// As in SMBIOS, the first three fields have their low byte first.
		id := b.SystemUUID()
		return completed(append([]byte{id[3], id[2], id[1], id[0], id[5], id[4], id[7], id[6]}, id[8:]...)...)
	case asked == getChassisStatus:
		return completed(bitIf(b.readPower() != "Off", 1), 0, 0)
	case asked == controlChassis && len(data) == 1:
		return b.controlChassis(data[0])
	case asked == setBootOptions && len(data) > 2 && data[0] == bootFlags:
		return b.setBootFlags(data[1], data[2])
	case asked == setBootOptions:
		// The others are a lock and a timeout, which this BMC does not need.
		return completed()
	case asked == getBootOptions:
		boot, once := b.settings()
		return completed(1, bootFlags, flagValid|bitIf(!once, flagPersistent)|bitIf(boot.UEFI, flagEFI), bootDevices[boot.Device], 0, 0, 0)
	}
	return describeChannel(asked, data)
}

func bitIf(set bool, bit byte) byte {
	if set {
		return bit
	}
	return 0
}

func (b *BMC) controlChassis(action byte) []byte {
	const off, on, cycle, reset, shutDown = 0, 1, 2, 3, 5
	asked, known := map[byte]Action{off: Off, shutDown: Off, on: On, cycle: Reset, reset: Reset}[action]
	switch {
	case !known:
		return []byte{codeBadData}
	case b.switchPower(asked) != nil:
		return []byte{codeWrongState}
	}
	return completed()
}

func (b *BMC) setBootFlags(flags, selector byte) []byte {
	for device, value := range bootDevices {
		if value == selector {
			b.change(func(boot *Boot, once *bool) {
				boot.Device, boot.UEFI, *once = device, flags&flagEFI != 0, flags&flagPersistent == 0
			})
			return completed()
		}
	}
	return []byte{codeBadData}
}
