# The Secret comes from: kubectl create secret generic db-boot --from-file=value=cloud-config.yaml
apiVersion: ironstack.cluster.x-k8s.io/v1alpha1
kind: BareMetalServer
metadata:
  name: db
spec:
  requirements: {minCPUs: 8, minMemoryGiB: 32}
  image:
    url: https://images.example/debian-13.qcow2
    checksum: https://images.example/SHA512SUMS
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
