package dev.sortie.io.s3;

import dev.sortie.io.store.StoreErrors;
import dev.sortie.runtime.error.ProblemException;
import dev.sortie.runtime.metrics.Count;
import dev.sortie.runtime.metrics.Metrics;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import software.amazon.awssdk.awscore.exception.AwsServiceException;

/**
 * Decides what follows the failures of one request: a pause and another try, or a problem. The SDK's own retries are
 * off, as they give up within a second and cannot resume a download. Not thread-safe.
 */
final class Retries {
    static final Duration PATIENCE = Duration.ofMinutes(1);

    private static final long FIRST_PAUSE_MILLIS = 50;
    private static final long MAX_PAUSE_MILLIS = 5000;

    /** A 409 is a race with another request for the same key, which may be an earlier try of this one. */
    private static final Set<Integer> PASSING_STATUSES = Set.of(408, 409, 429, 500, 502, 503, 504);

    /** These come with a 400 or 403, or in the body of a 200. The SDK corrects a skewed clock for the next try. */
    private static final Set<String> PASSING_CODES = Set.of(
            "InternalError",
            "SlowDown",
            "ServiceUnavailable",
            "RequestTimeout",
            "RequestTimeTooSkewed",
            "IncompleteBody",
            "BadDigest",
            "XAmzContentSHA256Mismatch");

    /** Amazon is never full. These are the codes of Ceph and MinIO. */
    private static final Pattern FULL = Pattern.compile(".*(QuotaExceeded|StorageFull|InsufficientCapacity)");

    /** Nothing else that a server says is repeated. */
    private static final Pattern CODE = Pattern.compile("(?=.*[a-z])[A-Z][A-Za-z0-9.]{2,39}");

    private final String file;
    private final String operation;
    private final Duration patience;
    private final Metrics metrics;
    private int failures;
    private long firstFailure;

    /** {@code operation} is S3's name for the request, from which an operator can tell the permission that it needs. */
    Retries(String file, String operation, Duration patience, Metrics metrics) {
        this.file = file;
        this.operation = operation;
        this.patience = patience;
        this.metrics = metrics;
    }

    /** Starts the count again, as the request has made progress. */
    void reset() {
        failures = 0;
    }

    /** Returns when it is time for the next try, and throws if there is to be none. */
    void after(Exception failure) {
        if (failure instanceof AwsServiceException answer) {
            afterAnswer(answer);
        } else if (hasCause(failure, CertificateException.class)) {
            throw StoreErrors.refused(file, "Its TLS certificate is not trusted, or is for another host");
        } else {
            pauseOrThrow(StoreErrors.unavailable(file, describe(failure)));
        }
    }

    private void afterAnswer(AwsServiceException answer) {
        int status = answer.statusCode();
        String code = codeOf(answer);
        if (status == 507 || FULL.matcher(code).matches()) {
            throw StoreErrors.full(file);
        }
        boolean wrongRegion = status == 301 || code.equals("AuthorizationHeaderMalformed");
        String cause = operation + " was answered with " + (status + " " + code).strip()
                + (wrongRegion ? ". Check the region" : "");
        if (!PASSING_STATUSES.contains(status) && !PASSING_CODES.contains(code)) {
            throw StoreErrors.refused(file, cause);
        }
        pauseOrThrow(status == 409 ? StoreErrors.refused(file, cause) : StoreErrors.unavailable(file, cause));
    }

    /** S3's code for an error, such as {@code NoSuchKey}; empty if there is none, as in the answer to a HEAD. */
    static String codeOf(AwsServiceException answer) {
        String code = answer.awsErrorDetails() == null
                ? null
                : answer.awsErrorDetails().errorCode();
        return code != null && CODE.matcher(code).matches() ? code : "";
    }

    private static String describe(Exception failure) {
        if (hasCause(failure, UnknownHostException.class)) {
            return "Its host name is not known";
        }
        if (hasCause(failure, ConnectException.class)) {
            return "It accepts no connection";
        }
        return hasCause(failure, SocketTimeoutException.class)
                ? "It does not answer in time"
                : "A request breaks off, or its answer cannot be read";
    }

    private static boolean hasCause(Throwable failure, Class<?> type) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause).anyMatch(type::isInstance);
    }

    /** Exponential backoff, with jitter so that requests that failed together do not return together. */
    private void pauseOrThrow(ProblemException problem) {
        if (Thread.currentThread().isInterrupted()) {
            throw ProblemException.stopping();
        }
        if (failures == 0) {
            firstFailure = System.nanoTime();
        } else if (System.nanoTime() - firstFailure >= patience.toNanos()) {
            throw problem;
        }
        long pause = Math.min(MAX_PAUSE_MILLIS, FIRST_PAUSE_MILLIS << Math.min(failures++, 16));
        try {
            Thread.sleep(ThreadLocalRandom.current().nextLong(pause / 2, pause));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw ProblemException.stopping();
        }
        metrics.add(Count.STORE_RETRIES, 1);
    }
}
