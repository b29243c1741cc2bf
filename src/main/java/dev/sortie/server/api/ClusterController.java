package dev.sortie.server.api;

import dev.sortie.cluster.Cluster;
import dev.sortie.cluster.ClusterStatus;
import dev.sortie.server.api.Preconditions.Target;
import jakarta.servlet.http.HttpServletRequest;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/** {@code /v1/cluster}: shows the replicas, and removes a missing one. */
@RestController
record ClusterController(Cluster cluster) {
    @GetMapping("/v1/cluster")
    ResponseEntity<ClusterStatus> status(HttpServletRequest request) {
        Requests.refuseQuery(request);
        return JsonResponses.current(request, cluster.view().status());
    }

    @DeleteMapping("/v1/cluster/replicas/{name}")
    ResponseEntity<Void> remove(@PathVariable String name, HttpServletRequest request) {
        Requests.refuseQuery(request);
        // For a replica that is not missing, the 404 or 409 comes before any precondition.
        if (cluster.roster().missing().stream().anyMatch(each -> each.name().equals(name))) {
            Preconditions.require(request, Target.UNTAGGED);
        }
        cluster.roster().remove(name);
        return ResponseEntity.noContent().build();
    }
}
