#!/bin/bash
# control-plane.sh up CLUSTER HOST: starts a Kubernetes control plane on a host of the lab.
set -euo pipefail
. "$(dirname "$0")/../lib.sh"
export PATH=$STATE/bin:$KUBERNETES/bin:/usr/sbin:/usr/bin:/sbin:/bin
cluster=$2 host=$3 dir=$STATE/$2 address=10.77.0.$3

up() {
	local key=(-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 30) token
	add_host "$host"
	mkdir -m 700 "$dir" && cd "$dir"
	openssl req -x509 "${key[@]}" -subj "/CN=$cluster-ca" -keyout ca.key -out ca.crt 2>/dev/null
	openssl req -x509 "${key[@]}" -subj /O=system:masters/CN=apiserver -CA ca.crt -CAkey ca.key \
		-addext basicConstraints=CA:FALSE -keyout api.key -out api.crt \
		-addext "subjectAltName=IP:$address,IP:10.96.0.1,DNS:kubernetes.default.svc" 2>/dev/null
	openssl ecparam -name prime256v1 -genkey -noout -out sa.key
	token=$(openssl rand -hex 16)
	echo "$token,admin,admin,system:masters" >tokens.csv
	cat >kubeconfig <<-END
		apiVersion: v1
		kind: Config
		current-context: $cluster
		contexts: [{name: $cluster, context: {cluster: $cluster, user: admin}}]
		users: [{name: admin, user: {token: "$token"}}]
		clusters: [{name: $cluster, cluster: {server: "https://$address:6443", certificate-authority-data: $(base64 -w0 ca.crt)}}]
	END
	spawn "$dir" "$host" "$LAB/kubernetes/control-plane.sh" init "$cluster" "$host"
	await 240 on "$host" kubectl --kubeconfig kubeconfig --cache-dir cache get serviceaccount default
	say "control plane $cluster is up"
}

init() {
	cd "$dir"
	export GOGC=300 # more memory, and less of the CPU that the tests compete for
	etcd --data-dir etcd --unsafe-no-fsync --listen-peer-urls http://127.0.0.1:2380 \
		--listen-client-urls http://127.0.0.1:2379 --advertise-client-urls http://127.0.0.1:2379 >etcd.log 2>&1 &
	kube-apiserver --etcd-servers http://127.0.0.1:2379 --bind-address "$address" --advertise-address "$address" \
		--tls-cert-file api.crt --tls-private-key-file api.key --client-ca-file ca.crt --token-auth-file tokens.csv \
		--authorization-mode Node,RBAC --allow-privileged --service-cluster-ip-range $SERVICES \
		--enable-admission-plugins OwnerReferencesPermissionEnforcement \
		--service-account-key-file sa.key --service-account-signing-key-file sa.key \
		--service-account-issuer https://kubernetes.default.svc \
		--kubelet-client-certificate api.crt --kubelet-client-key api.key \
		--kubelet-preferred-address-types InternalIP >apiserver.log 2>&1 &
	await 240 kubectl --kubeconfig kubeconfig --cache-dir cache get --raw /readyz
	kube-controller-manager --kubeconfig kubeconfig --leader-elect=false --secure-port 0 \
		--service-account-private-key-file sa.key --root-ca-file ca.crt \
		--flex-volume-plugin-dir "$PWD/flex" >controller-manager.log 2>&1 &
	kube-scheduler --kubeconfig kubeconfig --leader-elect=false --secure-port 0 >scheduler.log 2>&1 &
	cat >Corefile <<-END
		cluster.local {
			bind $address
			kubernetes {
				kubeconfig $PWD/kubeconfig $cluster
			}
		}
		. {
			bind $address
			template ANY ANY {
				rcode NXDOMAIN
			}
		}
	END
	coredns -conf Corefile >coredns.log 2>&1 &
	wait
}

"$1"
