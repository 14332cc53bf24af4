package record

import (
	"crypto/sha256"
	"encoding/hex"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// MarkOf returns what the marks on an object's resources have in common. A copy under another name gets another.
func MarkOf(id, namespace, name string) string {
	sum := sha256.Sum256([]byte(id + "\x00" + namespace + "\x00" + name))
	return hex.EncodeToString(sum[:16])
}

// IsOwn reports whether an ID and a mark are an object's own. Those of a renamed copy are not.
func IsOwn(object metav1.Object, id, mark string) bool {
	return id != "" && mark == MarkOf(id, object.GetNamespace(), object.GetName())
}
