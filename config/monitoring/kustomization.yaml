# For the Prometheus Operator, and for a Grafana that loads dashboards from labelled ConfigMaps.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: ironstack-system
resources:
- alerts.yaml
- scrape.yaml
configMapGenerator:
- name: ironstack-dashboard
  files: [ironstack.json=dashboard.json]
  options:
    disableNameSuffixHash: true
    labels: {grafana_dashboard: "1"}
