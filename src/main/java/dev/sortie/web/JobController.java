package dev.sortie.web;

import dev.sortie.job.Jobs;
import dev.sortie.job.model.JobName;
import dev.sortie.web.access.DownloadPasses;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.net.URI;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** Submitting, watching, listing and deleting jobs. */
@RestController
@RequestMapping("/v1/jobs")
class JobController {
    private final Jobs jobs;
    private final DownloadPasses passes;

    JobController(Jobs jobs, DownloadPasses passes) {
        this.passes = passes;
        this.jobs = jobs;
    }

    @PostMapping
    ResponseEntity<JobView> submit(HttpServletRequest request) throws IOException {
        return create(null, request);
    }

    @PutMapping("/{id}")
    ResponseEntity<JobView> submitAs(@PathVariable String id, HttpServletRequest request) throws IOException {
        return create(id, request);
    }

    private ResponseEntity<JobView> create(@Nullable String id, HttpServletRequest request) throws IOException {
        JobView job = JobView.of(
                jobs.submit(Requests.owner(request), id, Requests.query(request, jobs::parse), Requests.body(request)));
        return json(ResponseEntity.created(URI.create("/v1/jobs/" + job.id())), job);
    }

    @PutMapping("/{id}/parts/{part}")
    ResponseEntity<JobView> addPart(@PathVariable String id, @PathVariable String part, HttpServletRequest request)
            throws IOException {
        int number = part.matches("[0-9]{1,9}") ? Integer.parseInt(part) : 0;
        return json(ResponseEntity.ok(), JobView.of(jobs.addPart(name(id, request), number, Requests.body(request))));
    }

    @GetMapping("/{id}")
    ResponseEntity<JobView> get(@PathVariable String id, HttpServletRequest request) {
        return json(ResponseEntity.ok(), JobView.of(jobs.status(name(id, request))));
    }

    @GetMapping
    ResponseEntity<JobPage> list(HttpServletRequest request) {
        JobPage.Query query = Requests.query(request, JobPage.Query::parse);
        return json(ResponseEntity.ok(), JobPage.of(jobs, Requests.owner(request), query));
    }

    @PostMapping("/{id}/pass")
    ResponseEntity<Void> pass(@PathVariable String id, HttpServletRequest request) {
        String existing = jobs.get(name(id, request)).job().name().id();
        HttpHeaders headers = new HttpHeaders();
        passes.issue(request, existing).ifPresent(cookie -> headers.add(HttpHeaders.SET_COOKIE, cookie.toString()));
        return ResponseEntity.noContent().headers(headers).build();
    }

    @DeleteMapping("/{id}")
    ResponseEntity<Void> delete(@PathVariable String id, HttpServletRequest request) {
        jobs.delete(name(id, request));
        return ResponseEntity.noContent().build();
    }

    private static JobName name(String id, HttpServletRequest request) {
        Requests.refuseQuery(request);
        return new JobName(Requests.owner(request), id);
    }

    /** JSON whatever is asked for: a job that has been made must not be answered with 406. */
    private static <T> ResponseEntity<T> json(ResponseEntity.BodyBuilder answer, T body) {
        return answer.contentType(MediaType.APPLICATION_JSON).body(body);
    }
}
