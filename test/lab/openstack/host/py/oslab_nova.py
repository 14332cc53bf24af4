"""A compute driver whose guests are system containers. Each has a folder on its host, which /lab/machine describes."""
import pathlib

from nova import conf, exception
from nova.api.metadata import base as metadata
from nova.compute import power_state
from nova.virt import driver, fake, hardware
from oslo_concurrency import processutils


def guests():
    return pathlib.Path(conf.CONF.state_path, 'guests')


def machine(verb, instance, *arguments):
    processutils.execute('/lab/machine', verb, str(guests() / instance.uuid), *arguments)


class ContainerDriver(fake.FakeDriverWithoutFakeNodes):
    def update_provider_tree(self, provider_tree, nodename, allocations=None):
        super().update_provider_tree(provider_tree, nodename, allocations)
        provider_tree.add_traits(nodename, 'CUSTOM_RUNS_GUESTS')

    def spawn(self, context, instance, image_meta, injected_files, admin_password, allocations,
              network_info=None, block_device_info=None, power_on=True, accel_info=None):
        folder = guests() / instance.uuid
        served = metadata.InstanceMetadata(instance, content=injected_files, network_info=network_info)
        for path, data in served.metadata_for_config_drive():
            file = folder / 'config-drive' / path
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(data.encode() if isinstance(data, str) else data)
        for device in driver.block_device_info_get_mapping(block_device_info):
            if device['boot_index'] == 0:
                volume = pathlib.Path(device['connection_info']['data']['folder'])
                volume.mkdir(exist_ok=True)
                (folder / 'disk').symlink_to(volume)
        if power_on:
            self.power_on(context, instance, network_info)

    def power_on(self, context, instance, network_info, *args, **kwargs):
        (guests() / instance.uuid / 'ports').write_text(''.join(f'{vif["id"]} {vif["address"]}\n' for vif in network_info))
        machine('start', instance)

    def power_off(self, instance, timeout=0, retry_interval=0):
        machine('stop' if timeout else 'halt', instance)

    def reboot(self, context, instance, network_info, reboot_type, *args, **kwargs):
        machine('stop' if reboot_type == 'SOFT' else 'halt', instance)
        self.power_on(context, instance, network_info)

    def destroy(self, context, instance, *args, **kwargs):
        machine('destroy', instance)

    def detach_interface(self, context, instance, vif):
        machine('unplug', instance, vif['id'])

    def get_info(self, instance, use_cache=True):
        if not self.instance_exists(instance):
            raise exception.InstanceNotFound(instance_id=instance.uuid)
        try:
            machine('running', instance)
        except processutils.ProcessExecutionError:
            return hardware.InstanceInfo(state=power_state.SHUTDOWN)
        return hardware.InstanceInfo(state=power_state.RUNNING)

    def list_instance_uuids(self):
        return [folder.name for folder in guests().glob('*')]

    list_instances = list_instance_uuids

    def instance_exists(self, instance):
        return (guests() / instance.uuid).exists()

    def get_console_output(self, context, instance):
        log = guests() / instance.uuid / 'disk/upper/var/log/cloud-init-output.log'
        return log.read_bytes() if log.exists() else b''
