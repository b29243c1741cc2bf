package dev.sortie.server.api;

import dev.sortie.engine.Body;
import dev.sortie.engine.Engine;
import dev.sortie.engine.SortRequest;
import dev.sortie.job.request.Parameters;
import dev.sortie.job.request.SortParameters;
import dev.sortie.record.codec.Compression;
import dev.sortie.server.api.Preconditions.Target;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestMethod;
import org.springframework.web.bind.annotation.RestController;

/** {@code /v1/sort}: sorts the request's body into the response, and keeps nothing. */
@RestController
record SortController(Engine engine) {
    private record Query(SortRequest sort, Compression compression) {}

    @RequestMapping(
            path = "/v1/sort",
            method = {RequestMethod.POST, RequestMethod.PUT})
    void sort(HttpServletRequest request, HttpServletResponse response) throws IOException {
        Query query = Requests.query(request, this::parse);
        Body body = Requests.body(request);
        Preconditions.require(request, Target.ABSENT);
        ResultResponse out = new ResultResponse(engine.metrics(), request, response, query.compression(), null);
        engine.sort(query.sort(), body, (layout, stats, result) -> out.send(layout, stats, result, () -> {}));
    }

    private Query parse(Parameters parameters) {
        return new Query(SortParameters.parse(parameters), SortParameters.compression(parameters, engine.settings()));
    }
}
