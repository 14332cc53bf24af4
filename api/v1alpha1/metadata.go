package v1alpha1

// Finalizers.
const (
	// Finalizer holds an object until what it made has been cleaned up.
	Finalizer = Group + "/cleanup"
	// InUseFinalizer holds a credential Secret for as long as an object refers to it.
	InUseFinalizer = Group + "/in-use"
)

// Annotations that users set.
const (
	// AbandonAnnotation, set to "true" on an object that is being deleted, gives up its clean-up.
	// An event lists what was left.
	AbandonAnnotation = Group + "/abandon"
)

// Annotations that the controllers keep. They hold what must outlive status, so backups must include them.
const (
	// IDAnnotation is the object's random identity.
	IDAnnotation = Group + "/id"
	// MarkAnnotation is the hash of the identity, the namespace and the name, which the object's cloud resources carry.
	MarkAnnotation = Group + "/mark"
	// ProjectAnnotation is the ID of the OpenStack project that holds a server's resources.
	ProjectAnnotation = Group + "/project-id"
	// RegionAnnotation is the OpenStack region that holds a server's resources.
	RegionAnnotation = Group + "/region"
	// AttemptAnnotation counts a server's attempts to create its instance.
	AttemptAnnotation = Group + "/attempt"
	// InstanceAnnotation is the ID of a server's instance.
	InstanceAnnotation = Group + "/instance-id"
	// PortsAnnotation lists, with commas, the IDs of the ports made for a server's instance.
	PortsAnnotation = Group + "/port-ids"
	// VolumesAnnotation lists, with commas, the IDs of the volumes made for a server's instance.
	VolumesAnnotation = Group + "/volume-ids"
	// MachineAnnotation names the IronstackMachine that holds a server.
	MachineAnnotation = Group + "/machine"
	// CreatedByAnnotation is the kind and name of the object that made a server and will delete it.
	// Unlike an owner reference, it outlasts a restore.
	CreatedByAnnotation = Group + "/created-by"
)
