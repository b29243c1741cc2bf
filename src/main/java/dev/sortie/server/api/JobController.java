package dev.sortie.server.api;

import static dev.sortie.server.api.JsonResponses.current;
import static dev.sortie.server.api.JsonResponses.json;
import static java.util.Objects.requireNonNull;

import dev.sortie.engine.Body;
import dev.sortie.job.JobStatus;
import dev.sortie.job.Jobs;
import dev.sortie.job.model.JobName;
import dev.sortie.job.model.JobRequest;
import dev.sortie.job.model.Manifest;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.ErrorKind;
import dev.sortie.runtime.error.ProblemException;
import dev.sortie.server.api.Preconditions.Target;
import dev.sortie.server.security.DownloadPasses;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;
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
record JobController(Jobs jobs, DownloadPasses passes) {
    private static final String IDEMPOTENCY_KEY = "Idempotency-Key";
    private static final Duration MAX_WAIT = Duration.ofHours(1);

    @PostMapping
    ResponseEntity<JobView> submit(HttpServletRequest request) throws IOException {
        String key = request.getHeader(IDEMPOTENCY_KEY);
        if (key != null && key.isBlank()) {
            throw ErrorCode.MALFORMED_REQUEST.because("The Idempotency-Key is empty.");
        }
        // The key stands for an id, so it is remembered for as long as its job.
        return create(key == null ? null : DigestUtils.sha256Hex(key).substring(0, 32), request);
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
            Preconditions.require(
                    request,
                    request.getMethod().equals("POST") || id == null
                            ? Target.UNTAGGED
                            : target(new JobName(owner, id)));
        }
        boolean vouches = request.getMethod().equals("POST");
        Supplier<Optional<ResponseEntity<JobView>>> repeated = () -> Optional.ofNullable(id)
                .flatMap(_ ->
                        jobs.findRepeated(new JobName(owner, requireNonNull(id)), jobRequest, body.digest(), vouches))
                .map(job -> located(HttpStatus.OK, job));
        Optional<ResponseEntity<JobView>> earlier = repeated.get();
        if (earlier.isPresent()) {
            return earlier.get();
        }
        try {
            JobStatus job = jobs.submit(owner, id, jobRequest, body);
            return located(jobRequest.inputs().isEmpty() ? HttpStatus.CREATED : HttpStatus.ACCEPTED, job);
        } catch (ProblemException e) {
            // An equal request may have overtaken this one.
            return Optional.of(e)
                    .filter(_ -> e.kind() == ErrorKind.CONFLICT)
                    .flatMap(_ -> repeated.get())
                    .orElseThrow(() -> e);
        }
    }

    private static ResponseEntity<JobView> located(HttpStatus status, JobStatus job) {
        JobView view = JobView.of(job);
        return json(ResponseEntity.status(status).location(URI.create("/v1/jobs/" + view.id())), view);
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
        Optional<Duration> wait = Requests.query(request, query -> query.duration("wait", Duration.ZERO, MAX_WAIT));
        JobName name = new JobName(Requests.owner(request), id);
        return current(request, JobView.of(jobs.status(name, wait.orElse(Duration.ZERO))));
    }

    @PatchMapping("/{id}")
    ResponseEntity<JobView> setTtl(@PathVariable String id, HttpServletRequest request) {
        Duration ttl = Requests.query(request, jobs::parseTtl);
        Manifest manifest = jobs.get(new JobName(Requests.owner(request), id));
        Preconditions.require(request, Target.of(manifest.job()));
        return json(ResponseEntity.ok(), JobView.of(jobs.setTtl(manifest, ttl)));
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
