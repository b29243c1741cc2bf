package dev.sortie.server.api;

import static dev.sortie.server.api.JsonResponses.current;
import static dev.sortie.server.api.JsonResponses.json;

import dev.sortie.engine.Body;
import dev.sortie.job.JobStatus;
import dev.sortie.job.Jobs;
import dev.sortie.job.model.JobName;
import dev.sortie.job.model.JobRequest;
import dev.sortie.job.model.Manifest;
import dev.sortie.server.api.Preconditions.Target;
import dev.sortie.server.connection.LongPolls;
import dev.sortie.server.security.DownloadPasses;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** {@code /v1/jobs}: creates, shows, lists, changes and deletes jobs. */
@RestController
@RequestMapping("/v1/jobs")
record JobController(Jobs jobs, DownloadPasses passes, LongPolls longPolls) {
    private static final String IDEMPOTENCY_KEY = "Idempotency-Key";
    private static final Duration MAX_WAIT = Duration.ofHours(1);

    @PostMapping
    ResponseEntity<JobView> submit(HttpServletRequest request) throws IOException {
        JobRequest jobRequest = Requests.query(request, jobs::parse);
        Body body = Requests.body(request);
        // The target of a POST is the list of jobs.
        Preconditions.require(request, Target.UNTAGGED);
        String owner = Requests.caller(request);
        String key = request.getHeader(IDEMPOTENCY_KEY);
        return respond(
                key == null
                        ? jobs.submit(owner, null, jobRequest, body)
                        : jobs.submitOnce(owner, key, jobRequest, body));
    }

    @PutMapping("/{id}")
    ResponseEntity<JobView> submitAs(@PathVariable String id, HttpServletRequest request) throws IOException {
        JobRequest jobRequest = Requests.query(request, jobs::parse);
        Body body = Requests.body(request);
        String owner = Requests.caller(request);
        if (Preconditions.areGiven(request)) {
            Preconditions.require(request, target(new JobName(owner, id)));
        }
        return respond(jobs.submit(owner, id, jobRequest, body));
    }

    private static ResponseEntity<JobView> respond(Jobs.Submitted submitted) {
        JobView view = JobView.of(submitted.job());
        boolean readsLater =
                !submitted.job().manifest().job().request().inputs().isEmpty();
        HttpStatus made = readsLater ? HttpStatus.ACCEPTED : HttpStatus.CREATED;
        return json(
                ResponseEntity.status(submitted.repeated() ? HttpStatus.OK : made)
                        .location(URI.create("/v1/jobs/" + view.id())),
                view);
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
        Manifest manifest = jobs.getForWriting(name, Requests.caller(request));
        if (Preconditions.areGiven(request)) {
            Preconditions.require(request, manifest.hasAccepted(number) ? Target.UNTAGGED : Target.ABSENT);
        }
        return json(ResponseEntity.ok(), JobView.of(jobs.addPart(name, number, body)));
    }

    @GetMapping("/{id}")
    ResponseEntity<JobView> get(@PathVariable String id, HttpServletRequest request) {
        record Query(JobName name, Optional<Duration> longest) {}
        Query query = Requests.query(
                request,
                given -> new Query(Requests.job(id, given, request), given.duration("wait", Duration.ZERO, MAX_WAIT)));
        String caller = Requests.caller(request);
        JobStatus job = longPolls.run(
                query.longest().orElse(Duration.ZERO), allowed -> jobs.status(query.name(), caller, allowed));
        return current(request, JobView.of(job));
    }

    @PatchMapping("/{id}")
    ResponseEntity<JobView> setTtl(@PathVariable String id, HttpServletRequest request) {
        record Query(JobName name, Duration ttl) {}
        Query query =
                Requests.query(request, given -> new Query(Requests.job(id, given, request), jobs.parseTtl(given)));
        Manifest manifest = jobs.getForWriting(query.name(), Requests.caller(request));
        Preconditions.require(request, Target.of(manifest.job()));
        return json(ResponseEntity.ok(), JobView.of(jobs.setTtl(manifest, query.ttl())));
    }

    @GetMapping
    ResponseEntity<JobPage> list(HttpServletRequest request) {
        String caller = Requests.caller(request);
        JobPage.Query query = Requests.query(request, given -> JobPage.Query.parse(given, caller));
        return current(request, JobPage.of(jobs, caller, query));
    }

    @PostMapping("/{id}/pass")
    ResponseEntity<Void> pass(@PathVariable String id, HttpServletRequest request) {
        // Only a job that the caller may read gets a pass.
        jobs.getForReading(name(id, request), Requests.caller(request));
        Preconditions.require(request, Target.ABSENT);
        HttpHeaders headers = new HttpHeaders();
        passes.issue(request).ifPresent(cookie -> headers.add(HttpHeaders.SET_COOKIE, cookie.toString()));
        return ResponseEntity.noContent().headers(headers).build();
    }

    @DeleteMapping("/{id}")
    ResponseEntity<Void> delete(@PathVariable String id, HttpServletRequest request) {
        Manifest manifest = jobs.getForWriting(name(id, request), Requests.caller(request));
        Preconditions.require(request, Target.of(manifest.job()));
        jobs.delete(manifest);
        return ResponseEntity.noContent().build();
    }

    private static JobName name(String id, HttpServletRequest request) {
        return Requests.query(request, given -> Requests.job(id, given, request));
    }
}
