package dev.sortie.web;

import dev.sortie.job.ReplicaStatus;
import dev.sortie.job.Replicas;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.Map;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** The replicas. */
@RestController
class ClusterController {
    private final Replicas replicas;

    ClusterController(Replicas replicas) {
        this.replicas = replicas;
    }

    @GetMapping("/v1/cluster")
    ResponseEntity<Map<String, List<ReplicaStatus>>> cluster(HttpServletRequest request) {
        Requests.refuseQuery(request);
        return ResponseEntity.ok().contentType(MediaType.APPLICATION_JSON).body(Map.of("replicas", replicas.list()));
    }
}
