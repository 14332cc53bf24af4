package sim

import (
	"net"
	"net/http"
	"strings"

	"github.com/google/uuid"
)

type ironicPort struct {
	UUID       string         `json:"uuid"`
	Address    string         `json:"address"`
	NodeUUID   string         `json:"node_uuid"`
	PXEEnabled bool           `json:"pxe_enabled"`
	Extra      map[string]any `json:"extra"`
}

func (p *ironicPort) id() string     { return p.UUID }
func (p *ironicPort) show() document { return recode[document](p) }

func (i *Ironic) routePorts() {
	i.route("GET /v1/ports", i.listPorts)
	i.route("POST /v1/ports", i.createPort)
	i.route("DELETE /v1/ports/{id}", func(r request) reply {
		port := first(i.ports, func(p *ironicPort) bool { return p.UUID == r.id() })
		if port == nil {
			return ironicFault(http.StatusNotFound, "Port %s could not be found.", r.id())
		}
		if n := i.node(port.NodeUUID); n.Reservation != "" {
			return n.locked()
		}
		i.ports = without(i.ports, port)
		return noContent
	})
}

func (i *Ironic) portsOf(n *Node) []*ironicPort {
	return where(i.ports, func(p *ironicPort) bool { return p.NodeUUID == n.UUID })
}

// listPorts heeds one filter only, as Ironic does.
func (i *Ironic) listPorts(r request) reply {
	ports := i.ports
	if ident := r.param("node_uuid") + r.param("node"); ident != "" {
		n := i.node(ident)
		if n == nil {
			return nodeNotFound(ident)
		}
		ports = i.portsOf(n)
	} else if address := r.param("address"); address != "" {
		ports = where(ports, func(p *ironicPort) bool { return strings.EqualFold(p.Address, address) })
	}
	return showPage(i, r, "ports", "uuid,address", ports)
}

func (i *Ironic) createPort(r request) reply {
	port := &ironicPort{UUID: uuid.NewString(), PXEEnabled: true}
	if err := decodeStrictly(r.body, port); err != nil {
		return invalid("Schema error for port: %v", err)
	}
	if _, err := net.ParseMAC(port.Address); err != nil || !strings.Contains(port.Address, ":") {
		return invalid("Expected valid MAC address for address: %s", port.Address)
	}
	if n := i.node(port.NodeUUID); n == nil || n.UUID != port.NodeUUID {
		return invalid("Node %s could not be found.", port.NodeUUID)
	}
	if !i.addPort(port) {
		return clash("A port with MAC address %s already exists.", port.Address)
	}
	return reply{status: http.StatusCreated, body: port.show()}
}

// addPort reports whether the address was free.
func (i *Ironic) addPort(port *ironicPort) bool {
	port.Address = strings.ToLower(port.Address)
	if first(i.ports, func(p *ironicPort) bool { return p.Address == port.Address }) != nil {
		return false
	}
	i.ports = append(i.ports, port)
	return true
}
