"""Tells how each of a host's disks is attached and what it holds, and which of them is the root disk. It only reads."""
import dataclasses
import json
import os
import pathlib

from ironic_python_agent import device_hints, disk_utils, hardware, utils

LOCAL, REMOTE, REMOVABLE = 'Local', 'Remote', 'Removable'
BLANK, SYSTEM, DATA = 'Blank', 'System', 'Data'

REMOTE_TRANSPORTS = {'fc', 'fcoe', 'iscsi', 'srp'}
REMOVABLE_TRANSPORTS = {'usb', 'sbp', 'ieee1394'}
# The EFI system partition in a GPT and in an MBR, and the BIOS boot partition.
BOOT_PARTITIONS = {'c12a7328-f81f-11d2-ba4b-00a0c93ec93b', '0xef', '21686148-6449-6e6f-744e-656564454649'}
MBR_BOOT_FLAG = '0x80'
# Ironic's own erase zeroes at least this much at both ends of a disk.
BLANK_BYTES = 16 << 10
SMALLEST_ROOT_BYTES = 4 << 30
# A deploy's mark lies this far from the disk's end, before the config drive, where writing an image does not reach.
MARK_FROM_END = 80 << 20
# These hints mean one disk at every boot. A name or a SCSI address means one disk too, but which can change.
IDENTITY_HINTS = {'serial', 'wwn', 'wwn_with_extension', 'by_path'}
POSITION_HINTS = {'name', 'hctl'}


@dataclasses.dataclass
class Disk:
    device: hardware.BlockDevice
    attachment: str
    read_only: bool
    # lsblk's rows for the disk and its partitions.
    volumes: list

    @property
    def path(self):
        return self.device.name

    def __str__(self):
        serial = next(filter(None, self.device.serial), None)
        return f'{self.path} (serial number {serial})' if serial else self.path

    def partitions(self):
        return [volume['path'] for volume in self.volumes if volume['type'] == 'part']

    def has_config_drive(self):
        return any((volume['label'] or '').lower() == disk_utils.CONFIGDRIVE_LABEL for volume in self.volumes)

    def contents(self):
        if self.has_config_drive() or any(volume['parttype'] in BOOT_PARTITIONS or volume['partflags'] == MBR_BOOT_FLAG for volume in self.volumes):
            return SYSTEM
        return BLANK if is_blank(self.path) else DATA

    def has_mark(self, mark):
        if not mark or self.device.size < MARK_FROM_END:
            return False
        with open(self.path, 'rb') as disk:
            disk.seek(-MARK_FROM_END, os.SEEK_END)
            return disk.read(len(mark)) == mark.encode()

    def matches(self, hints):
        # udev and lsblk spell a serial number or a WWN in several ways, and a hint may have any of them.
        fields = self.device.serialize()
        spellings = [{**fields, 'serial': serial, 'wwn': wwn} for serial in self.device.serial for wwn in self.device.wwn]
        return any(device_hints.find_devices_by_hints(spellings, hints))

    def is_named_by(self, hints, kinds):
        return bool(kinds & hints.keys()) and self.matches(hints)


def is_blank(path):
    """A disk that cannot be read is not shown to be blank."""
    try:
        with open(path, 'rb') as disk:
            ends = disk.read(BLANK_BYTES)
            disk.seek(-len(ends), os.SEEK_END)
            ends += disk.read()
    except OSError:
        return False
    return not any(ends) and not utils.execute('wipefs', '--no-act', '--noheadings', path)[0].strip()


def attachment_of(volume):
    device = pathlib.Path('/sys/block', os.path.basename(volume['path']), 'device')
    # With native multipath an NVMe disk's device is the subsystem, which has the controllers.
    fabrics = {file.read_text().strip() for pattern in ('transport', 'nvme*/transport') for file in device.glob(pattern)} - {'pcie'}
    if fabrics or volume['tran'] in REMOTE_TRANSPORTS:
        return REMOTE
    is_sd_card = any(file.read_text().strip() == 'SD' for file in device.glob('type'))
    return REMOVABLE if is_sd_card or volume['rm'] or volume['tran'] in REMOVABLE_TRANSPORTS else LOCAL


def list_disks():
    disks = []
    for device in hardware.list_all_block_devices(ignore_raid=True, all_serial_and_wwn=True):
        report, _ = utils.execute('lsblk', '--json', '--list', '--output', 'PATH,TYPE,TRAN,RM,RO,LABEL,PARTTYPE,PARTFLAGS', device.name)
        volumes = json.loads(report)['blockdevices']
        whole = next(volume for volume in volumes if volume['path'] == device.name)
        disks.append(Disk(device, attachment_of(whole), whole['ro'], volumes))
    return disks


def find_root(disks, pinned, hints):
    """Returns the pinned disk. If there is none, it is the one that the hints allow and that loses the least."""
    for disk in disks:
        if disk.is_named_by(pinned, IDENTITY_HINTS):
            return disk
    if hints:
        allowed = [disk for disk in disks if disk.attachment == LOCAL and disk.matches(hints) or disk.is_named_by(hints, IDENTITY_HINTS | POSITION_HINTS)]
    else:
        allowed = [disk for disk in disks if disk.attachment == LOCAL and disk.device.size >= SMALLEST_ROOT_BYTES]
        allowed.sort(key=lambda disk: (disk.device.size, disk.path))
    if pinned:
        # The pinned disk has failed or been replaced, and a data disk may well look bootable.
        allowed = [disk for disk in allowed if disk.has_config_drive() or disk.contents() == BLANK]
    return min(allowed, key=lambda disk: (not disk.has_config_drive(), (SYSTEM, BLANK, DATA).index(disk.contents())), default=None)
