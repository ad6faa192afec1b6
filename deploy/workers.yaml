# Workers for a team whose servers, Postgres and Redis run elsewhere. See docs/reference/containers.md.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: sluice-worker
spec:
  replicas: 2
  podManagementPolicy: Parallel
  selector:
    matchLabels: { app: sluice-worker }
  template:
    metadata:
      labels: { app: sluice-worker }
    spec:
      # A minute more than SLUICE_DRAIN_SECONDS, for saving the cards that are still running then.
      terminationGracePeriodSeconds: 660
      automountServiceAccountToken: false
      enableServiceLinks: false
      # An unmasked /proc is allowed only in a user namespace.
      hostUsers: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        fsGroup: 1000
        fsGroupChangePolicy: OnRootMismatch
      containers:
        - name: worker
          image: registry.example.com/sluice:0.1.0
          args: [worker, --port, '7420', --capacity, '4', --label, kubernetes]
          envFrom:
            - secretRef: { name: sluice }
          env:
            - { name: SLUICE_DRAIN_SECONDS, value: '600' }
          resources:
            requests: { cpu: '2', memory: 8Gi }
            limits: { memory: 8Gi }
          # A worker listens on loopback, which the kubelet's own requests do not reach.
          readinessProbe:
            exec:
              command: [curl, --fail, --silent, --noproxy, '*', 'http://127.0.0.1:7420/healthz']
            timeoutSeconds: 5
          # The port opens only after migrations.
          startupProbe:
            exec:
              command: [curl, --fail, --silent, --noproxy, '*', 'http://127.0.0.1:7420/livez']
            timeoutSeconds: 5
            failureThreshold: 60
          livenessProbe:
            exec:
              command: [curl, --fail, --silent, --noproxy, '*', 'http://127.0.0.1:7420/livez']
            timeoutSeconds: 5
            failureThreshold: 6
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
            # Bubblewrap must make a user namespace, mount in it, and mount a new /proc.
            seccompProfile: { type: Unconfined }
            appArmorProfile: { type: Unconfined }
            procMount: Unmasked
          volumeMounts:
            - { name: home, mountPath: /home/node }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - { name: tmp, emptyDir: {} }
  volumeClaimTemplates:
    - metadata: { name: home }
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: { storage: 50Gi }
