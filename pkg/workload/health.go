package workload

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/ironstack/ironstack/pkg/redact"
)

// IsReady reports whether a pod serves, and is not on its way out.
func IsReady(pod *corev1.Pod) bool {
	return pod.DeletionTimestamp == nil && slices.ContainsFunc(pod.Status.Conditions, func(condition corev1.PodCondition) bool {
		return condition.Type == corev1.PodReady && condition.Status == corev1.ConditionTrue
	})
}

// IsOver reports whether a pod has ended, or should have: one on a dead node stays Terminating.
func IsOver(pod *corev1.Pod, now time.Time) bool {
	return pod.Status.Phase == corev1.PodFailed || pod.Status.Phase == corev1.PodSucceeded ||
		pod.DeletionTimestamp != nil && now.After(pod.DeletionTimestamp.Time)
}

// Problem says what keeps a pod from running. It is empty for one that runs or is just starting.
func Problem(pod *corev1.Pod) string {
	if pod.DeletionTimestamp != nil {
		return ""
	}
	for _, condition := range pod.Status.Conditions {
		if condition.Type == corev1.PodScheduled && condition.Reason == corev1.PodReasonUnschedulable {
			return fmt.Sprintf("pod %s fits no node: %s", pod.Name, condition.Message)
		}
	}
	for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		if problem := containerProblem(status, pod.Spec.RestartPolicy == corev1.RestartPolicyOnFailure); problem != "" {
			return fmt.Sprintf("container %s of pod %s %s", status.Name, pod.Name, problem)
		}
	}
	return ""
}

// LastEnd returns how a container last ended, or nil.
func LastEnd(status corev1.ContainerStatus) *corev1.ContainerStateTerminated {
	return cmp.Or(status.State.Terminated, status.LastTerminationState.Terminated)
}

// containerProblem counts the last failure of a container that runs again, if that is to run once: having no probe, it is ready at once.
func containerProblem(status corev1.ContainerStatus, once bool) string {
	ended, waiting := LastEnd(status), status.State.Waiting
	switch {
	case waiting != nil && !slices.Contains([]string{"", "ContainerCreating", "PodInitializing", "CrashLoopBackOff"}, waiting.Reason):
		return "cannot start: " + cmp.Or(waiting.Message, waiting.Reason)
	case ended != nil && ended.ExitCode != 0 && (!status.Ready || once):
		return fmt.Sprintf("ended with code %d: %s", ended.ExitCode, cmp.Or(Gist(ended.Message), ended.Reason))
	}
	return ""
}

// osloLine matches the start of a line in the log of an OpenStack program, and captures its level.
var osloLine = regexp.MustCompile(`^\d{4}-\d\d-\d\d [\d:.]+ \d+ ([A-Z]+) \S+ ?(\[[^\]]*\] )?`)

// Gist returns what a log says about its program's end: its last critical line, or else its last two lines that are no routine.
func Gist(log string) string {
	var lines []string
	for _, line := range slices.Backward(strings.Split(redact.Text(log), "\n")) {
		start := append(osloLine.FindStringSubmatch(line), "", "")
		switch text, level := strings.TrimSpace(line[len(start[0]):]), start[1]; {
		case level == "CRITICAL":
			return text
		case text != "" && level != "INFO" && len(lines) < 2:
			lines = slices.Insert(lines, 0, text)
		}
	}
	return strings.Join(lines, "; ")
}
