package dev.sortie.server.api;

import static dev.sortie.server.api.JsonResponses.current;
import static dev.sortie.server.api.JsonResponses.json;

import dev.sortie.engine.Body;
import dev.sortie.job.Jobs;
import dev.sortie.job.model.JobName;
import dev.sortie.job.model.JobRequest;
import dev.sortie.job.model.Manifest;
import dev.sortie.server.api.Preconditions.Target;
import dev.sortie.server.security.DownloadPasses;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.net.URI;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** {@code /v1/jobs}: creates, shows, lists and deletes jobs. */
@RestController
@RequestMapping("/v1/jobs")
record JobController(Jobs jobs, DownloadPasses passes) {
    @PostMapping
    ResponseEntity<JobView> submit(HttpServletRequest request) throws IOException {
        return create(null, request);
    }

    @PutMapping("/{id}")
    ResponseEntity<JobView> submitAs(@PathVariable String id, HttpServletRequest request) throws IOException {
        return create(id, request);
    }

    private ResponseEntity<JobView> create(@Nullable String id, HttpServletRequest request) throws IOException {
        String owner = Requests.owner(request);
        JobRequest jobRequest = Requests.query(request, jobs::parse);
        Body body = Requests.body(request);
        if (Preconditions.areGiven(request)) {
            // The target of a POST is the list of jobs.
            Preconditions.require(request, id == null ? Target.UNTAGGED : target(new JobName(owner, id)));
        }
        JobView job = JobView.of(jobs.submit(owner, id, jobRequest, body));
        return json(ResponseEntity.created(URI.create("/v1/jobs/" + job.id())), job);
    }

    private Target target(JobName name) {
        return jobs.find(name).map(manifest -> Target.of(manifest.job())).orElse(Target.ABSENT);
    }

    @PutMapping("/{id}/parts/{part}")
    ResponseEntity<JobView> addPart(@PathVariable String id, @PathVariable String part, HttpServletRequest request)
            throws IOException {
        int number = part.matches("[0-9]{1,9}") ? Integer.parseInt(part) : 0;
        JobName name = name(id, request);
        Body body = Requests.body(request);
        if (Preconditions.areGiven(request)) {
            Preconditions.require(request, jobs.get(name).hasAccepted(number) ? Target.UNTAGGED : Target.ABSENT);
        }
        return json(ResponseEntity.ok(), JobView.of(jobs.addPart(name, number, body)));
    }

    @GetMapping("/{id}")
    ResponseEntity<JobView> get(@PathVariable String id, HttpServletRequest request) {
        return current(request, JobView.of(jobs.status(name(id, request))));
    }

    @GetMapping
    ResponseEntity<JobPage> list(HttpServletRequest request) {
        JobPage.Query query = Requests.query(request, JobPage.Query::parse);
        return current(request, JobPage.of(jobs, Requests.owner(request), query));
    }

    @PostMapping("/{id}/pass")
    ResponseEntity<Void> pass(@PathVariable String id, HttpServletRequest request) {
        String existing = jobs.get(name(id, request)).job().name().id();
        Preconditions.require(request, Target.ABSENT);
        HttpHeaders headers = new HttpHeaders();
        passes.issue(request, existing).ifPresent(cookie -> headers.add(HttpHeaders.SET_COOKIE, cookie.toString()));
        return ResponseEntity.noContent().headers(headers).build();
    }

    @DeleteMapping("/{id}")
    ResponseEntity<Void> delete(@PathVariable String id, HttpServletRequest request) {
        Manifest manifest = jobs.get(name(id, request));
        Preconditions.require(request, Target.of(manifest.job()));
        jobs.delete(manifest);
        return ResponseEntity.noContent().build();
    }

    private static JobName name(String id, HttpServletRequest request) {
        Requests.refuseQuery(request);
        return new JobName(Requests.owner(request), id);
    }
}
