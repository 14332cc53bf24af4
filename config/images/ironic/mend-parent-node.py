"""Some of Debian's builds of Ironic 29 make a node its own parent on every PATCH. Such a node leaves
all listings and cannot be powered on. This tries a PATCH, mends the code if need be, and tries again."""
import pathlib
import subprocess
import sys
import tempfile

SOURCE = pathlib.Path('/usr/lib/python3/dist-packages/ironic/api/controllers/v1/node.py')
FAULTY = """        if parent_node := api_utils.authorize_node_link_patch(
                rpc_node, patch, 'parent_node'):
"""
MENDED = """        parent_node = api_utils.authorize_node_link_patch(
            rpc_node, patch, 'parent_node')
        if parent_node and api_utils.get_patch_values(patch, '/parent_node'):
"""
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


def probe(config):
    """Prints what a PATCH does to a node's parent. Ironic runs in this process, and opens no port."""
    import ironic.cmd  # Sets up eventlet, so it comes first.
    import webob
    from ironic.common import service
    service.prepare_service('ironic', ['ironic', '--config-file', config])
    from ironic.api import app
    from ironic.conductor import rpc_service
    from ironic.db import migration
    migration.create_schema()
    rpc_service.RPCService('probe', 'ironic.conductor.manager', 'ConductorManager').start()
    api = app.VersionSelectorApplication()

    def call(method, path, body):
        headers = {'X-OpenStack-Ironic-API-Version': '1.83', 'Content-Type': 'application/json'}
        return webob.Request.blank(path, method=method, json=body, headers=headers).get_response(api).json

    node, other = (call('POST', '/v1/nodes', {'driver': 'fake-hardware'})['uuid'] for _ in range(2))

    def parent_after(path, value):
        return call('PATCH', '/v1/nodes/' + node, [{'op': 'add', 'path': path, 'value': value}])['parent_node']

    parents = parent_after('/name', 'probe'), parent_after('/parent_node', other)
    print({(None, other): 'sound', (node, other): 'faulty'}.get(parents, parents), flush=True)


def verdict():
    with tempfile.TemporaryDirectory() as folder:
        config = pathlib.Path(folder, 'ironic.conf')
        config.write_text(CONFIG.format(folder=folder))
        return subprocess.run([sys.executable, '-B', __file__, config], stdout=subprocess.PIPE, text=True, timeout=600).stdout.strip()


def mend():
    found = verdict()
    if found == 'faulty':
        code = SOURCE.read_text()
        if code.count(FAULTY) != 1:
            sys.exit('Ironic makes a node its own parent, and its code is not the one that this script can mend')
        SOURCE.write_text(code.replace(FAULTY, MENDED))
        subprocess.run([sys.executable, '-m', 'py_compile', SOURCE], check=True)
        print('mended', SOURCE, flush=True)
        found = verdict()
    if found != 'sound':
        sys.exit(f'cannot tell that a PATCH leaves the parent of a node alone: the probe gave {found!r}')


if len(sys.argv) > 1:
    probe(sys.argv[1])
else:
    mend()
