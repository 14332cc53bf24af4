"""An ML2 mechanism driver for the hosts with Nova's empty driver. OVN binds no port there, and this one binds all as ACTIVE."""
from neutron_lib.plugins.ml2 import api


class BindWithoutChassis(api.MechanismDriver):
    connectivity = 'l2'

    def initialize(self):
        pass

    def bind_port(self, context):
        if context.host.startswith('compute'):
            context.set_binding(context.segments_to_bind[0][api.ID], 'ovs', {'port_filter': True}, status='ACTIVE')
