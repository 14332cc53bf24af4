// Package config holds the manifests that install Ironstack.
package config

import "embed"

// Manifests are the files that kustomization.yaml lists.
//
//go:embed crd manager policy rbac
var Manifests embed.FS
