"""Patches four faults that some of Debian's builds of Ironic 29 and its libraries have. Each is tried on the real code, patched
if it shows, and tried again. A result that is neither sound nor the known fault fails the build."""
import pathlib
import subprocess
import sys
import tempfile

IRONIC = pathlib.Path('/usr/lib/python3/dist-packages/ironic')
CONFIG = """[DEFAULT]
auth_strategy = noauth
rpc_transport = none
host = probe
my_ip = 127.0.0.1
enabled_hardware_types = fake-hardware
enabled_boot_interfaces = fake
enabled_deploy_interfaces = fake
enabled_network_interfaces = noop
use_stderr = true
[dhcp]
dhcp_provider = none
[database]
connection = sqlite:///{folder}/ironic.sqlite
"""


def start_conductor():
    from ironic.conductor import rpc_service
    conductor = rpc_service.RPCService('probe', 'ironic.conductor.manager', 'ConductorManager')
    conductor.start()
    return conductor


def probe_parent_node():
    """Every PATCH makes a node its own parent. Such a node leaves all listings, and cannot be powered on."""
    import webob
    from ironic.api import app
    start_conductor()
    api = app.VersionSelectorApplication()

    def call(method, path, body):
        headers = {'X-OpenStack-Ironic-API-Version': '1.83', 'Content-Type': 'application/json'}
        return webob.Request.blank(path, method=method, json=body, headers=headers).get_response(api).json

    node, other = (call('POST', '/v1/nodes', {'driver': 'fake-hardware'})['uuid'] for _ in range(2))

    def parent_after(path, value):
        return call('PATCH', '/v1/nodes/' + node, [{'op': 'add', 'path': path, 'value': value}])['parent_node']

    parents = parent_after('/name', 'probe'), parent_after('/parent_node', other)
    return {(None, other): 'sound', (node, other): 'faulty'}.get(parents, parents)


def probe_shutdown():
    """A conductor that is to stop waits for its workers, one of which is the heartbeat that it stops afterwards."""
    import eventlet
    from ironic.common import utils
    # With SQLite there would be no heartbeat.
    utils.is_ironic_using_sqlite = lambda: False
    conductor = start_conductor()
    with eventlet.Timeout(20, False):
        conductor.manager.del_host()
        return 'sound'
    return 'faulty'


def probe_dell_extension():
    """The package lacks its modules for RAID, and so cannot load the one that boots an iDRAC from virtual media."""
    try:
        from sushy_oem_idrac.resources.manager import manager
    except ModuleNotFoundError as error:
        return 'faulty' if error.name == 'sushy_oem_idrac.resources.system' else error
    return 'sound' if hasattr(manager.DellManagerExtension, 'set_virtual_boot_device') else 'incomplete'


def probe_database_tls():
    """PyMySQL, told to use TLS, logs in without it if the server's greeting offers none. Anyone on the path can see to that."""
    import pymysql
    from pymysql.constants import CLIENT
    connection = pymysql.Connection(user='probe', ssl={'check_hostname': True}, defer_connect=True)
    connection.server_version, connection.server_capabilities, connection.salt = '11', CLIENT.CAPABILITIES, bytes(20)
    connection._auth_plugin_name = ''

    class LoginSent(Exception):
        pass

    def send(packet):
        raise LoginSent

    connection.write_packet = send
    try:
        connection._request_authentication()
    except LoginSent:
        return 'faulty'
    except pymysql.OperationalError:
        return 'sound'


PATCHES = {
    'probe_database_tls': ('../pymysql/connections.py', """\
        if self.ssl and self.server_capabilities & CLIENT.SSL:
            self.write_packet(data_init)
""", """\
        if self.ssl:
            if not self.server_capabilities & CLIENT.SSL:
                raise err.OperationalError(CR.CR_SSL_CONNECTION_ERROR, "the server offers no TLS")
            self.write_packet(data_init)
"""),
    'probe_dell_extension': ('../sushy_oem_idrac/__init__.py', """\
from sushy_oem_idrac.resources.system.constants import *  # noqa
from sushy_oem_idrac.resources.system.storage.constants import * # noqa
from sushy_oem_idrac.resources.taskservice.constants import *  # noqa
""", ''),
    'probe_parent_node': ('api/controllers/v1/node.py', """\
        if parent_node := api_utils.authorize_node_link_patch(
                rpc_node, patch, 'parent_node'):
""", """\
        parent_node = api_utils.authorize_node_link_patch(
            rpc_node, patch, 'parent_node')
        if parent_node and api_utils.get_patch_values(patch, '/parent_node'):
"""),
    'probe_shutdown': ('conductor/base_manager.py',
                       'self._spawn_worker(self._conductor_service_record_keepalive)',
                       'eventlet.spawn(self._conductor_service_record_keepalive)'),
}


def run_probe(probe, config):
    """Ironic runs in this process, and opens no port."""
    import ironic.cmd  # Sets up eventlet, so it comes first.
    from ironic.common import service
    service.prepare_service('ironic', ['ironic', '--config-file', config])
    from ironic.db import migration
    migration.create_schema()
    print(globals()[probe](), flush=True)


def verdict(probe):
    with tempfile.TemporaryDirectory() as folder:
        config = pathlib.Path(folder, 'ironic.conf')
        config.write_text(CONFIG.format(folder=folder))
        return subprocess.run([sys.executable, '-B', __file__, probe, config], stdout=subprocess.PIPE, text=True, timeout=600).stdout.strip()


def patch(probe, source, faulty, patched):
    found = verdict(probe)
    if found == 'faulty':
        code = source.read_text()
        if code.count(faulty) != 1:
            sys.exit(f'{probe} shows the fault, and {source} is not the code that this script can patch')
        source.write_text(code.replace(faulty, patched))
        subprocess.run([sys.executable, '-m', 'py_compile', source], check=True)
        print('patched', source, flush=True)
        found = verdict(probe)
    if found != 'sound':
        sys.exit(f'cannot tell that Ironic is sound: {probe} gave {found!r}')


if len(sys.argv) > 1:
    run_probe(*sys.argv[1:])
else:
    for name, (file, *texts) in PATCHES.items():
        patch(name, IRONIC / file, *texts)
