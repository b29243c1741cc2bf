package dev.sortie.web;

import dev.sortie.job.ReplicaStatus;
import dev.sortie.job.Replicas;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.Map;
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
    Map<String, List<ReplicaStatus>> cluster(HttpServletRequest request) {
        Requests.refuseQuery(request);
        return Map.of("replicas", replicas.list());
    }
}
