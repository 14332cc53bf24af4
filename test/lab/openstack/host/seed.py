"""Fills the empty cloud.

seed.py catalog: the service catalog.
seed.py resources: flavors of Nova and Octavia, an image, an external network and two zones.
seed.py hypervisors: the image whose instances are real guests, and their hosts' places in the zones.
"""
import json
import os
import sys
import urllib.request

HOST = f'http://{os.environ["ADDRESS"]}'
KEYSTONE, NOVA, NEUTRON = f'{HOST}:5000/v3', f'{HOST}:8774/v2.1', f'{HOST}:9696/v2.0'
OCTAVIA = f'{HOST}:9876/v2/lbaas'
SERVICES = [
    ('compute', 'nova', '8774/v2.1'), ('placement', 'placement', '8778'), ('image', 'glance', '9292'),
    ('network', 'neutron', '9696'), ('block-storage', 'cinder', '8776/v3'), ('volumev3', 'cinderv3', '8776/v3'),
    ('compute-quirky', 'nova-quirky', '8775/v2.1'), ('load-balancer', 'octavia', '9876'),
]
ZONES = {'az1': ['compute1', 'compute2'], 'az2': ['compute3']}
HYPERVISORS = {'az1': ['hypervisor1', 'hypervisor2'], 'az2': ['hypervisor3']}
token = ''


def send(method, url, body=None):
    raw = isinstance(body, bytes)
    headers = {'X-Auth-Token': token, 'Content-Type': 'application/octet-stream' if raw else 'application/json'}
    data = body if raw or body is None else json.dumps(body).encode()
    return urllib.request.urlopen(urllib.request.Request(url, data, headers, method=method), timeout=120)


def create(url, kind, /, **fields):
    return json.load(send('POST', url, {kind: fields}))[kind]['id']


def add_image(name, **properties):
    images = f'{HOST}:9292/v2/images'
    image = json.load(send('POST', images, {'name': name, 'disk_format': 'raw', 'container_format': 'bare',
                                            'visibility': 'public', **properties}))
    send('PUT', f'{images}/{image["id"]}/file', bytes(1 << 20))  # No driver reads them.


def add_hosts(aggregate, hosts):
    for host in hosts:
        send('POST', f'{NOVA}/os-aggregates/{aggregate}/action', {'add_host': {'host': host}})


def catalog():
    for kind, name, where in SERVICES:
        service = create(f'{KEYSTONE}/services', 'service', type=kind, name=name)
        for interface in ('public', 'internal'):
            create(f'{KEYSTONE}/endpoints', 'endpoint', service_id=service, interface=interface,
                   region_id='RegionOne', url=f'{HOST}:{where}')
    create(f'{KEYSTONE}/projects', 'project', name='service', domain_id='default')
    # Nova calls Neutron and Cinder as admin, and some policies ask for the service role.
    roles = {role['name']: role['id'] for role in json.load(send('GET', f'{KEYSTONE}/roles'))['roles']}
    me = session['token']
    send('PUT', f'{KEYSTONE}/projects/{me["project"]["id"]}/users/{me["user"]["id"]}/roles/{roles["service"]}')


def resources():
    create(f'{NOVA}/flavors', 'flavor', id='1', name='small', vcpus=2, ram=2048, disk=10)
    create(f'{NOVA}/flavors', 'flavor', id='2', name='medium', vcpus=4, ram=4096, disk=20, **{'OS-FLV-EXT-DATA:ephemeral': 10})
    create(f'{NOVA}/flavors', 'flavor', id='3', name='too-big', vcpus=100000, ram=4096, disk=20)
    profile = create(f'{OCTAVIA}/flavorprofiles', 'flavorprofile', name='single', provider_name='amphora',
                     flavor_data='{"loadbalancer_topology": "SINGLE"}')
    create(f'{OCTAVIA}/flavors', 'flavor', name='single', flavor_profile_id=profile)
    add_image('ubuntu')
    public = create(f'{NEUTRON}/networks', 'network', name='public', **{
        'router:external': True, 'provider:network_type': 'flat', 'provider:physical_network': 'public'})
    create(f'{NEUTRON}/subnets', 'subnet', name='public', network_id=public, ip_version=4,
           cidr='203.0.113.0/24', enable_dhcp=False)
    for zone, hosts in ZONES.items():
        add_hosts(create(f'{NOVA}/os-aggregates', 'aggregate', name=zone, availability_zone=zone), hosts)


def hypervisors():
    """The image requires a trait that only these hosts have, and their aggregate keeps out all that does not require it."""
    required = {'trait:CUSTOM_RUNS_GUESTS': 'required'}
    isolated = create(f'{NOVA}/os-aggregates', 'aggregate', name='hypervisors')
    send('POST', f'{NOVA}/os-aggregates/{isolated}/action', {'set_metadata': {'metadata': required}})
    zones = {each['name']: each['id'] for each in json.load(send('GET', f'{NOVA}/os-aggregates'))['aggregates']}
    for zone, hosts in HYPERVISORS.items():
        add_hosts(zones[zone], hosts)
        add_hosts(isolated, hosts)
    add_image('debian', **required)


default = {'id': 'default'}
answer = send('POST', f'{KEYSTONE}/auth/tokens', {'auth': {
    'identity': {'methods': ['password'], 'password': {'user': {'name': 'admin', 'password': 'lab', 'domain': default}}},
    'scope': {'project': {'name': 'admin', 'domain': default}}}})
token, session = answer.headers['X-Subject-Token'], json.load(answer)
{'catalog': catalog, 'resources': resources, 'hypervisors': hypervisors}[sys.argv[1]]()
