"""The agent's hardware manager for Ironstack: it reports what disks hold, guards them in a deploy, and erases only those that it is told to."""
import concurrent.futures
import os

from ironic_python_agent import disk_utils, errors, hardware, utils
from oslo_concurrency import processutils
from oslo_log import log

import ironstack_disks as disks

LOG = log.getLogger(__name__)

# What a request allows to be lost, by the word that it uses.
EXPENDABLE = {'nothing': {disks.BLANK}, 'system': {disks.BLANK, disks.SYSTEM}, 'anything': {disks.BLANK, disks.SYSTEM, disks.DATA}}
# Smaller disks that cannot be written are firmware's, such as an eMMC's boot areas.
SMALLEST_DATA_BYTES = 1 << 30


def guard(disk, root, error):
    """The manager knows a refusal by its words."""
    contents = disk.contents()
    if contents not in EXPENDABLE[root['overwrite']] and not disk.has_mark(root.get('mark')):
        raise error(f'Refusing to overwrite {disk}, which holds {"a system" if contents == disks.SYSTEM else "data"}')


def pick(found, root):
    return disks.find_root(found, root.get('pinned', {}), root.get('hints', {}))


def leave_mark(disk, mark):
    """Tells a later attempt, or the release, that whatever the disk holds is this deploy's."""
    if mark and disk.device.size >= disks.MARK_FROM_END:
        with open(disk.path, 'r+b', buffering=0) as file:
            file.seek(-disks.MARK_FROM_END, os.SEEK_END)
            file.write(mark.encode())
            os.fsync(file.fileno())


def pick_for_erase(found, mode, root):
    pinned, hints = root.get('pinned', {}), root.get('hints', {})
    if mode != 'RootDisk':
        return [disk for disk in found if disk.attachment == disks.LOCAL or any(disk.is_named_by(each, disks.IDENTITY_HINTS) for each in (pinned, hints))]
    target = pick(found, root)
    if pinned and not (target and (target.matches(pinned) or target.has_config_drive())):
        raise errors.CleaningError('Refusing to overwrite any disk but the root disk, which is missing')
    return [target] if target else []


class IronstackHardwareManager(hardware.HardwareManager):
    HARDWARE_MANAGER_NAME = 'ironstack'
    HARDWARE_MANAGER_VERSION = '1'

    def __init__(self):
        self.generic = hardware.GenericHardwareManager()
        # The path of the disk that this boot has written an image to.
        self.written = None

    def evaluate_hardware_support(self):
        return hardware.HardwareSupport.SERVICE_PROVIDER

    def wait_for_disks(self):
        self.generic.wait_for_disks()

    def list_hardware_info(self):
        info = self.generic.list_hardware_info()
        found = {disk.path: disk for disk in disks.list_disks()}
        for device in info['disks']:
            if device.name in found:
                device.attachment, device.contents = found[device.name].attachment, found[device.name].contents()
                device.serializable_fields += ('attachment', 'contents')
        return info

    def get_os_install_device(self, permit_refresh=False):
        return self.written or super().get_os_install_device(permit_refresh)

    def write_image(self, node, ports, image_info, configdrive=None):
        root = node['instance_info'].get('ironstack_root')
        if root is None:
            raise errors.IncompatibleHardwareMethodError('the node is not deployed by Ironstack')
        found = disks.list_disks()
        target = pick(found, root)
        if target is None:
            raise errors.DeviceNotFound(f'No suitable device was found for deployment using these hints {root.get("hints", {})}')
        guard(target, root, errors.DeploymentError)
        for disk in found:
            # cloud-init would take the last of several.
            if disk is not target and disk.attachment == disks.LOCAL and disk.has_config_drive():
                raise errors.DeploymentError(f'Refusing to deploy beside {disk}, which holds the config drive of another system')
        leave_mark(target, root.get('mark'))
        self.written = target.path
        try:
            return self.generic.write_image(node, ports, image_info, configdrive)
        except Exception:
            # The next attempt must not take half an image for somebody's data.
            self.erase_metadata(node, next(disk for disk in disks.list_disks() if disk.path == target.path))
            raise

    def get_clean_steps(self, node, ports):
        return [{
            'interface': 'deploy', 'step': 'ironstack_erase', 'priority': 0, 'reboot_requested': False, 'abortable': True,
            'argsinfo': {
                'mode': {'description': 'RootDisk, Metadata or Full.', 'required': True},
                'root': {'description': 'The pinned root disk, the root device hints, and what may be overwritten.', 'required': True},
            },
        }]

    def ironstack_erase(self, node, ports, mode, root):
        erase = {'RootDisk': self.erase_metadata, 'Metadata': self.erase_metadata, 'Full': self.erase_fully}[mode]
        targets = [disk for disk in pick_for_erase(disks.list_disks(), mode, root) if not disk.read_only or disk.device.size >= SMALLEST_DATA_BYTES]
        for disk in targets:
            if disk.read_only:
                raise errors.CleaningError(f'Refusing to overwrite {disk}, which is read-only')
            guard(disk, root, errors.CleaningError)
            hardware.safety_check_block_device(node, disk.path)
        with concurrent.futures.ThreadPoolExecutor(max(1, len(targets))) as pool:
            list(pool.map(lambda disk: erase(node, disk), targets))

    def erase_metadata(self, node, disk):
        """No array is assembled in this ramdisk, so its members are erased like any other partition."""
        for path in [*reversed(disk.partitions()), disk.path]:
            disk_utils.destroy_disk_metadata(path, node['uuid'])
        if not disks.is_blank(disk.path):
            raise errors.BlockDeviceEraseError(f'{disk} is not blank after its metadata was erased')

    def erase_fully(self, node, disk):
        if not self.erase_securely(disk):
            utils.execute('blkdiscard', '--force', '--zeroout', disk.path)
        # A drive that has thrown its key away reads as noise, which would count as data.
        disk_utils.destroy_disk_metadata(disk.path, node['uuid'])

    def erase_securely(self, disk):
        """Reports whether the drive has erased itself. Many cannot, and firmware freezes that feature on others."""
        def sanitize(action):
            return lambda device: utils.execute('sg_sanitize', action, '--quick', '--wait', device.name)

        is_nvme = disk.path.startswith('/dev/nvme')
        for method in [self.generic._nvme_erase] if is_nvme else [self.generic._ata_erase, sanitize('--crypto'), sanitize('--block')]:
            try:
                if method(disk.device):
                    LOG.warning('%s has erased itself', disk)
                    return True
            except (errors.BlockDeviceEraseError, processutils.ProcessExecutionError) as error:
                LOG.info('A secure erase of %s failed: %s', disk, error)
        LOG.warning('%s has no secure erase that works, and is overwritten with zeros', disk)
        return False
