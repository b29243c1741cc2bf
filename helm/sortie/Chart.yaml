apiVersion: v2
name: sortie
description: Sort as a service, for inputs larger than memory
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.25.0-0"
