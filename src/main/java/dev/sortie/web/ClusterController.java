package dev.sortie.web;

import dev.sortie.job.ReplicaStatus;
import dev.sortie.job.Replicas;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** The replicas. */
@RestController
class ClusterController {
    private final Replicas replicas;

    record View(List<ReplicaStatus> replicas, long runsShortOfCopies) {}

    ClusterController(Replicas replicas) {
        this.replicas = replicas;
    }

    @GetMapping("/v1/cluster")
    ResponseEntity<View> cluster(HttpServletRequest request) {
        Requests.refuseQuery(request);
        return ResponseEntity.ok()
                .contentType(MediaType.APPLICATION_JSON)
                .body(new View(replicas.list(), replicas.runsShortOfCopies()));
    }
}
