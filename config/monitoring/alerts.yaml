apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: ironstack
spec:
  groups:
  - name: ironstack-manager
    rules:
    - alert: IronstackHasNoLeader
      expr: absent(leader_election_master_status{job="ironstack"} == 1)
      for: 3m
      labels: {severity: critical}
      annotations:
        summary: No Ironstack manager leads, or none can be scraped.
    - alert: IronstackReconcileErrors
      expr: sum by (controller) (rate(controller_runtime_reconcile_errors_total{job=~"ironstack.*"}[10m])) > 0
      for: 30m
      labels: {severity: warning}
      annotations:
        summary: The controller {{ $labels.controller }} keeps failing. The manager's log says why.
    - alert: IronstackRequestsFail
      expr: |
        sum by (service) (rate(ironstack_requests_total{code=~"none|429|5.."}[5m]))
          / sum by (service) (rate(ironstack_requests_total{}[5m])) > 0.25
      for: 10m
      labels: {severity: warning}
      annotations:
        summary: More than a quarter of the requests to {{ $labels.service }} fail.
  - name: ironstack-objects
    rules:
    - alert: IronstackCloudOutOfReach
      expr: |
        sum by (namespace, reason) (ironstack_objects{
          reason=~"CloudUnavailable|IronicUnavailable|AuthenticationFailed|InvalidCredentials|CredentialsNotFound|WrongProject"})
      for: 10m
      labels: {severity: warning}
      annotations:
        summary: Objects in {{ $labels.namespace }} cannot reach their cloud ({{ $labels.reason }}).
    - alert: IronstackObjectsUnreadable
      expr: sum by (namespace, kind, reason) (ironstack_objects{reason=~"Undecodable|InvalidRecord"})
      for: 10m
      labels: {severity: warning}
      annotations:
        summary: Nothing is done for a {{ $labels.kind }} in {{ $labels.namespace }} ({{ $labels.reason }}). Its Ready condition names the value.
    - alert: IronstackClusterNotSynced
      expr: sum by (namespace) (ironstack_objects{kind="IronstackCluster", ready="True", reason!="Ready"})
      for: 15m
      labels: {severity: warning}
      annotations:
        summary: The infrastructure of a provisioned cluster in {{ $labels.namespace }} is not as its spec asks. Its condition Synced says why.
    - alert: IronstackClusterEndpointBroken
      expr: sum by (namespace, reason) (ironstack_objects{kind="IronstackCluster", ready="True", reason=~"LoadBalancerError|EndpointLost"})
      for: 2m
      labels: {severity: critical}
      annotations:
        summary: The API endpoint of a cluster in {{ $labels.namespace }} may be down ({{ $labels.reason }}).
    - alert: IronstackServersStuck
      expr: sum by (namespace, kind, state) (ironstack_servers{state=~"Provisioning|Deleting"})
      for: 2h
      labels: {severity: warning}
      annotations:
        summary: For two hours, {{ $labels.namespace }} has always had a {{ $labels.kind }} that is {{ $labels.state }}.
    - alert: IronstackServersBroken
      expr: sum by (namespace, reason) (ironstack_objects{kind=~".*Server", reason=~"InstanceError|InstanceGone|PortGone|DeployFailed|HostLost"})
      for: 15m
      labels: {severity: warning}
      annotations:
        summary: Servers in {{ $labels.namespace }} need a person ({{ $labels.reason }}).
    - alert: IronstackHostsBroken
      expr: sum by (namespace, reason) (ironstack_objects{kind="BareMetalHost", reason=~"BMC.*|SetAside|ServerMissing"})
      for: 15m
      labels: {severity: warning}
      annotations:
        summary: BareMetalHosts in {{ $labels.namespace }} need a person ({{ $labels.reason }}).
    - alert: IronstackIronicDown
      expr: sum by (namespace) (ironstack_objects{kind="Ironic", ready!="True"})
      for: 15m
      labels: {severity: warning}
      annotations:
        summary: An Ironic in {{ $labels.namespace }} is not ready.
    - alert: IronstackAddressHasNoHolder
      expr: max by (group, address) (ironstack_keepalived_vip_holder{}) == 0
      for: 2m
      labels: {severity: critical}
      annotations:
        summary: No node of the KeepalivedGroup {{ $labels.group }} holds {{ $labels.address }}.
  - name: ironstack-remediation
    rules:
    - alert: IronstackRemediationSuspended
      expr: |
        sum by (namespace, name) (ironstack_remediation_suspended{})
          or on (namespace) sum by (namespace) (ironstack_objects{kind="InstanceHARemediation", reason="TooManySilentNodes"})
      for: 2m
      labels: {severity: critical}
      annotations:
        summary: So many Nodes of the cluster {{ $labels.name }} in {{ $labels.namespace }} are silent that nothing is rebooted or replaced. Look at its network first.
    - alert: IronstackRemediationBlocked
      expr: sum by (namespace, reason) (ironstack_objects{kind="InstanceHARemediation", reason=~"PowerOffUnconfirmed|NodeUnreachable"})
      for: 5m
      labels: {severity: critical}
      annotations:
        summary: The repair of a Machine in {{ $labels.namespace }} waits for a person ({{ $labels.reason }}).
  - name: ironstack-instanceha
    rules:
    - alert: IronstackInstanceHADeclines
      expr: max by (namespace, name, reason) (ironstack_instanceha_declining{reason!~"HostDisabled|DryRun"})
      for: 5m
      labels: {severity: critical}
      annotations:
        summary: The InstanceHA {{ $labels.namespace }}/{{ $labels.name }} leaves failed hosts as they are ({{ $labels.reason }}).
    - alert: IronstackInstanceHADown
      expr: sum by (namespace) (ironstack_objects{kind="InstanceHA", ready!="True"})
      for: 10m
      labels: {severity: critical}
      annotations:
        summary: An InstanceHA in {{ $labels.namespace }} is not ready.
    - alert: IronstackInstanceHANotRunning
      expr: max by (namespace, name) (ironstack_instanceha_not_running{}) == 1
      for: 2m
      labels: {severity: critical}
      annotations:
        summary: Nobody runs the InstanceHA {{ $labels.namespace }}/{{ $labels.name }}, whatever its status says. No host is protected.
    - alert: IronstackHostsUnfenceable
      expr: max by (namespace, name) (ironstack_instanceha_unfenceable_hosts{}) > 0
      for: 30m
      labels: {severity: warning}
      annotations:
        summary: The InstanceHA {{ $labels.namespace }}/{{ $labels.name }} could not fence {{ $value }} of its hosts.
    - alert: IronstackEvacuationFailed
      expr: sum by (namespace) (ironstack_evacuations{phase="Failed"})
      labels: {severity: critical}
      annotations:
        summary: A HostEvacuation in {{ $labels.namespace }} has left instances on a host that is off.
    - alert: IronstackEvacuationStuck
      expr: sum by (namespace, phase) (ironstack_evacuations{phase!~"Completed|Cancelled|Failed"})
      for: 1h
      labels: {severity: warning}
      annotations:
        summary: A HostEvacuation in {{ $labels.namespace }} has been {{ $labels.phase }} for an hour.
