# The Secret comes from: kubectl create secret generic db-boot --from-file=value=cloud-config.yaml
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: BareMetalServer
metadata:
  name: db
spec:
  requirements: {minCPUs: 8, minMemoryGiB: 32}
  image:
    url: https://images.example/debian-13.qcow2
    checksum: 9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08   # or the https URL of a SHA256SUMS
  userDataRef: {name: db-boot}
  networkData:
    links:
    - {name: first, fromHostInterface: eno1}
    - {name: second, fromHostInterface: eno2}
    - {name: uplink, bond: {links: [first, second], mode: 802.3ad}}
    - {name: data, vlan: {link: uplink, id: 100}}
    networks:
    - {link: data, address: 203.0.113.10/24, gateway: 203.0.113.1}
    dns: [203.0.113.53]
