"""The network driver of Octavia's worker: it plugs nothing, but a VIP is a real Neutron port."""
import functools

from octavia.network.drivers.neutron import allowed_address_pairs
from octavia.network.drivers.noop_driver import driver as noop

real = allowed_address_pairs.AllowedAddressPairsDriver


@functools.cache
def _subnet(subnet_id):
    return real().get_subnet(subnet_id)


class RealVipOnly(noop.NoopNetworkDriver):
    def allocate_vip(self, loadbalancer):
        return real().allocate_vip(loadbalancer)

    def deallocate_vip(self, vip):
        if vip.port_id and vip.octavia_owned:
            real().delete_port(vip.port_id)

    def get_subnet(self, subnet_id, context=None):
        """With a made-up network for it, the VIP's own is unplugged, and deleting a member fails."""
        return _subnet(subnet_id)
