# A fleet of Skulk servers for a Kubernetes cluster that runs Agones: see docs/hosting.md.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: skulk
spec:
  replicas: 2
  template:
    spec:
      ports:
        - name: game
          portPolicy: Dynamic
          containerPort: 7777
          protocol: UDP
      # The server reports each second for as long as its tick loop is alive.
      health:
        initialDelaySeconds: 5
        periodSeconds: 5
        failureThreshold: 3
      template:
        spec:
          containers:
            - name: skulk
              # Put the name of your own copy of the image here.
              image: registry.example/skulk-server:0.1.0
              env:
                - name: SKULK_LOG
                  value: json
              resources:
                requests:
                  cpu: 250m
                  memory: 128Mi
                limits:
                  memory: 1Gi
              securityContext:
                runAsNonRoot: true
                readOnlyRootFilesystem: true
                allowPrivilegeEscalation: false
                capabilities:
                  drop: [ALL]
              volumeMounts:
                - name: data
                  mountPath: /data
          volumes:
            - name: data
              emptyDir: {}
---
# Keeps two servers ready, beside those that are in use.
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: skulk
spec:
  fleetName: skulk
  policy:
    type: Buffer
    buffer:
      bufferSize: 2
      maxReplicas: 20
