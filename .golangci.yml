version: "2"
run:
  allow-parallel-runners: true
linters:
  default: standard
  enable:
  - bodyclose
  - containedctx
  - copyloopvar
  - depguard
  - durationcheck
  - errname
  - errorlint
  - forbidigo
  - gocognit
  - gocritic
  - godot
  - gosec
  - intrange
  - lll
  - misspell
  - modernize
  - nilerr
  - noctx
  - nolintlint
  - revive
  - unconvert
  - unparam
  - usestdlibvars
  - usetesting
  settings:
    lll:
      line-length: 140
      tab-width: 4
    forbidigo:
      forbid:
      - {pattern: '^(time\.(Now|Since|Until|Sleep)|metav1\.Now)$', msg: take the time from the pass's clock}
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      enable-default-rules: true
      rules:
      - name: dot-imports
        arguments: [{allowedPackages: [github.com/onsi/gomega]}]
    staticcheck:
      dot-import-whitelist: [github.com/onsi/gomega]
    depguard:
      rules:
        cloud-client:
          files: ["**/pkg/openstack/**"]
          deny:
          - {pkg: sigs.k8s.io/controller-runtime, desc: the cloud client knows no Kubernetes client}
          - {pkg: k8s.io/client-go, desc: the cloud client knows no Kubernetes client}
        controllers:
          files: ["**/controllers/**"]
          deny:
          - {pkg: net/http, desc: controllers decide and report; the packages in pkg make the calls}
          - {pkg: github.com/gophercloud, desc: controllers decide and report; the packages in pkg make the calls}
        one-controller:
          files: ["**/controllers/*/**", "**/pkg/**", "**/api/**", "**/cmd/ironstack/**", "**/cmd/ironstack-helper/**"]
          deny:
          - {pkg: github.com/ironstack/ironstack/controllers, desc: only the manager imports controllers; move what is shared to pkg}
        api:
          files: ["**/api/**"]
          deny:
          - {pkg: github.com/ironstack/ironstack/pkg, desc: users import the API alone}
        product:
          files: ["**/controllers/**", "**/pkg/**", "**/api/**", "**/cmd/manager/**", "**/cmd/ironstack/**", "!$test"]
          deny:
          - {pkg: github.com/ironstack/ironstack/test, desc: no test code is shipped}
        servers:
          files: ["**/controllers/*server/**", "**/pkg/scheduler/**", "**/pkg/servers/power/**"]
          list-mode: lax
          allow: [sigs.k8s.io/cluster-api/api/ipam]
          deny:
          - {pkg: sigs.k8s.io/cluster-api, desc: servers work without Cluster API}
  exclusions:
    rules:
    # The harness and the tools run the programs, and open the files, that their user names.
    - path: (^|/)(test|hack|certlite|image)/|_test\.go$
      linters: [gosec]
    - path-except: ^(controllers|pkg/(baremetal|credentials|evacuations|record|reconcile|retry|scheduler|servers|workload))/
      linters: [forbidigo]
    - path: _test\.go$
      linters: [forbidigo]
    # Most helpers of the scenarios say all in their names, and nothing outside test/ imports them.
    - path: ^test/framework/suite/
      linters: [revive]
      text: ^exported. exported .* should have comment
    # Markers, struct tags and directives cannot be broken.
    - source: '^\s*// \+|`json:"|//nolint:'
      linters: [lll]
    # A test's YAML, JSON and packets stay as they are written.
    - path: (^|/)test/|_test\.go$
      source: '`|\w"?: [{\[]\W?\w|": +"|[0-9a-f]{64}'
      linters: [lll]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/ironstack/ironstack]
