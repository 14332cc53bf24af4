package rack

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/ironstack/ironstack/test/sim/metal"
)

// The Redfish ID and path of the machine behind every BMC.
const (
	SystemID   = "1"
	SystemPath = rootPath + "/Systems/" + SystemID
)

const (
	rootPath                  = "/redfish/v1"
	sessionsPath              = rootPath + "/SessionService/Sessions"
	resetPath                 = SystemPath + "/Actions/ComputerSystem.Reset"
	managerPath               = rootPath + "/Managers/1"
	mediaPath                 = managerPath + "/VirtualMedia"
	cdPath, stickPath         = mediaPath + "/1", mediaPath + "/2"
	insertAction, ejectAction = "/Actions/VirtualMedia.InsertMedia", "/Actions/VirtualMedia.EjectMedia"
)

type redfishService struct {
	*BMC
	// sessions maps a token to the login that it was given for.
	sessions sync.Map
}

func (b *BMC) redfish() http.Handler {
	s, mux := &redfishService{BMC: b}, http.NewServeMux()
	mux.HandleFunc("GET /", s.read)
	mux.HandleFunc("POST "+sessionsPath, s.logIn)
	mux.HandleFunc("DELETE "+sessionsPath+"/{token}", s.logOut)
	mux.Handle("PATCH "+SystemPath, action(s.overrideBoot))
	mux.Handle("POST "+resetPath, action(s.setPower))
	for _, name := range []string{insertAction, ejectAction} {
		mux.Handle("POST "+cdPath+name, s.setMedia(func(boot *Boot, image string) { boot.CD = image }))
		mux.Handle("POST "+stickPath+name, s.setMedia(func(boot *Boot, image string) { boot.Stick = image }))
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		public := path.Clean(r.URL.Path) == rootPath || r.Method == http.MethodPost && r.URL.Path == sessionsPath
		switch {
		case !b.machine.Reachable():
			panic(http.ErrAbortHandler)
		case b.currentQuirks().Hangs:
			_, _ = io.Copy(io.Discard, r.Body) // Until then the server does not notice that the client has left.
			<-r.Context().Done()
			// A return would send 200, which a client can still read while it closes its TLS connection.
			panic(http.ErrAbortHandler)
		case public || s.admits(r):
			mux.ServeHTTP(w, r)
		default:
			refuse(w, http.StatusUnauthorized, metal.ErrWrongLogin)
		}
	})
}

func refuse(w http.ResponseWriter, status int, err error) {
	respond(w, status, object{"error": object{"code": "Base.1.0.GeneralError", "message": err.Error()}})
}

type statusError struct {
	error
	status int
}

func action[Request any](act func(Request) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var request Request
		var err error
		if r.ContentLength != 0 {
			err = json.NewDecoder(r.Body).Decode(&request)
		}
		if err == nil {
			err = act(request)
		}
		if refused, ok := errors.AsType[statusError](err); ok {
			refuse(w, refused.status, err)
		} else if err != nil {
			refuse(w, http.StatusBadRequest, err)
		} else {
			w.WriteHeader(http.StatusNoContent)
		}
	}
}

func (s *redfishService) admits(r *http.Request) bool {
	if login, found := s.sessions.Load(r.Header.Get("X-Auth-Token")); found {
		return login == s.machine.Login()
	}
	username, password, _ := r.BasicAuth()
	return metal.Login{Username: username, Password: password} == s.machine.Login()
}

func (s *redfishService) logIn(w http.ResponseWriter, r *http.Request) {
	var login metal.Login
	if json.NewDecoder(r.Body).Decode(&login) != nil || login != s.machine.Login() {
		refuse(w, http.StatusUnauthorized, metal.ErrWrongLogin)
		return
	}
	token := rand.Text()
	s.sessions.Store(token, login)
	s.openSessions.Add(1)
	w.Header().Set("X-Auth-Token", token)
	w.Header().Set("Location", sessionsPath+"/"+token)
	respond(w, http.StatusCreated, object{"Id": token})
}

func (s *redfishService) logOut(_ http.ResponseWriter, r *http.Request) {
	if _, found := s.sessions.LoadAndDelete(r.PathValue("token")); found {
		s.openSessions.Add(-1)
	}
}

type bootOverride struct {
	Target  Device `json:"BootSourceOverrideTarget"`
	Enabled string `json:"BootSourceOverrideEnabled"`
	Mode    string `json:"BootSourceOverrideMode"`
}

func (s *redfishService) overrideBoot(request struct{ Boot bootOverride }) error {
	override := request.Boot
	if _, known := bootDevices[override.Target]; !known && override.Target != "" {
		return fmt.Errorf("cannot boot from %s", override.Target)
	}
	s.change(func(boot *Boot, once *bool) {
		boot.Device = cmp.Or(override.Target, boot.Device)
		if override.Enabled != "" {
			*once = override.Enabled == "Once"
		}
		if override.Mode != "" {
			boot.UEFI = override.Mode == "UEFI"
		}
	})
	return nil
}

var resetTypes = map[string]Action{"On": On, "ForceOff": Off, "GracefulShutdown": Off, "ForceRestart": Reset, "GracefulRestart": Reset}

func (s *redfishService) setPower(request struct{ ResetType string }) error {
	asked, known := resetTypes[request.ResetType]
	if !known {
		return fmt.Errorf("no reset of the type %q", request.ResetType)
	}
	if err := s.switchPower(asked); err != nil {
		return statusError{err, cmp.Or(s.currentQuirks().RefuseRepeat, http.StatusConflict)}
	}
	return nil
}

// setMedia also ejects, which is a request without an image.
func (s *redfishService) setMedia(set func(boot *Boot, image string)) http.Handler {
	return action(func(request struct{ Image string }) error {
		s.change(func(boot *Boot, _ *bool) { set(boot, request.Image) })
		return nil
	})
}

func (s *redfishService) read(w http.ResponseWriter, r *http.Request) {
	resource, found := s.resources()[path.Clean(r.URL.Path)]
	if !found {
		refuse(w, http.StatusNotFound, errors.New("no such resource"))
		return
	}
	if path.Clean(r.URL.Path) == SystemPath {
		resource["PowerState"] = s.readPower()
	}
	respond(w, http.StatusOK, resource)
}

// tree holds Redfish's resources by their paths.
type tree map[string]object

func link(to string) object { return object{"@odata.id": to} }

// add stores a resource, and returns a link to it.
func (t tree) add(at string, resource object) object {
	t[at] = object{"@odata.id": at, "Id": path.Base(at), "Name": path.Base(at)}
	maps.Copy(t[at], resource)
	return link(at)
}

// number stores resources below a path as 1, 2 and so on, and returns links to them.
func (t tree) number(at string, resources ...object) []object {
	links := []object{}
	for i, resource := range resources {
		links = append(links, t.add(fmt.Sprint(at, "/", i+1), resource))
	}
	return links
}

func (t tree) collect(at string, members ...object) object {
	return t.add(at, object{"Members": t.number(at, members...)})
}

func (s *redfishService) resources() tree {
	t := tree{}
	boot, _ := s.settings()
	media := t.collect(mediaPath, slot(cdPath, "CD", boot.CD), slot(stickPath, "USBStick", boot.Stick))
	t.add(rootPath, object{
		"RedfishVersion": "1.6.0",
		"Systems":        t.collect(path.Dir(SystemPath), s.system(t)),
		"Managers":       t.collect(path.Dir(managerPath), object{"ManagerType": "BMC", "VirtualMedia": media}),
		"SessionService": t.add(path.Dir(sessionsPath), object{"Sessions": t.collect(sessionsPath)}),
		"Links":          object{"Sessions": link(sessionsPath)},
	})
	return t
}

func slot(at, kind, image string) object {
	return object{
		"MediaTypes": []string{kind}, "Image": image, "Inserted": image != "",
		"Actions": object{
			"#VirtualMedia.InsertMedia": object{"target": at + insertAction},
			"#VirtualMedia.EjectMedia":  object{"target": at + ejectAction},
		},
	}
}

func choose(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

func (s *redfishService) system(t tree) object {
	hardware, working := s.machine.Hardware(), object{"State": "Enabled", "Health": "OK"}
	var nics, drives []object
	for _, nic := range hardware.NICs {
		nics = append(nics, object{"Name": nic.Name, "MACAddress": strings.ToUpper(nic.MAC), "Status": working})
	}
	for _, disk := range hardware.Disks {
		drives = append(drives, object{"Name": disk.Model, "CapacityBytes": disk.Bytes(), "SerialNumber": disk.Serial, "Status": working})
	}
	arm := hardware.Architecture == "aarch64"
	processor := object{
		"ProcessorType": "CPU", "TotalThreads": hardware.CPUs, "Status": working,
		"ProcessorArchitecture": choose(arm, "ARM", "x86"), "InstructionSet": choose(arm, "ARM-A64", "x86-64"),
	}
	const controller = SystemPath + "/Storage/1"
	boot, once := s.settings()
	return object{
		"Name": product, "Manufacturer": manufacturer, "UUID": s.SystemUUID(),
		"Boot":               bootOverride{boot.Device, choose(once, "Once", "Continuous"), choose(boot.UEFI, "UEFI", "Legacy")},
		"MemorySummary":      object{"TotalSystemMemoryGiB": hardware.MemoryMiB >> 10},
		"Processors":         t.collect(SystemPath+"/Processors", processor),
		"EthernetInterfaces": t.collect(SystemPath+"/EthernetInterfaces", nics...),
		"Storage": t.collect(path.Dir(controller), object{
			"Drives": t.number(controller+"/Drives", drives...), "Volumes": t.collect(controller + "/Volumes"),
		}),
		"SimpleStorage": t.collect(SystemPath + "/SimpleStorage"),
		"Links":         object{"ManagedBy": []object{link(managerPath)}},
		"Actions": object{"#ComputerSystem.Reset": object{
			"target": resetPath, "ResetType@Redfish.AllowableValues": slices.Sorted(maps.Keys(resetTypes)),
		}},
	}
}
