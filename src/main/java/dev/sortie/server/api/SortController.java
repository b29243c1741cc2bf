package dev.sortie.server.api;

import dev.sortie.engine.Body;
import dev.sortie.engine.Engine;
import dev.sortie.engine.SortRequest;
import dev.sortie.job.request.SortParameters;
import dev.sortie.record.codec.Compression;
import dev.sortie.server.api.Preconditions.Target;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestMethod;
import org.springframework.web.bind.annotation.RestController;

/** The single call. */
@RestController
class SortController {
    private final Engine engine;

    SortController(Engine engine) {
        this.engine = engine;
    }

    private record Asked(SortRequest sort, Compression compression) {}

    @RequestMapping(
            path = "/v1/sort",
            method = {RequestMethod.POST, RequestMethod.PUT})
    void sort(HttpServletRequest request, HttpServletResponse response) throws IOException {
        Asked asked = Requests.query(
                request,
                parameters -> new Asked(
                        SortParameters.parse(parameters), SortParameters.compression(parameters, engine.settings())));
        Body body = Requests.body(request);
        Preconditions.require(request, Target.ABSENT);
        engine.sort(
                asked.sort(),
                body,
                (layout, inputStats, result) -> new ResultResponse(
                                engine.metrics(), request, response, asked.compression(), null)
                        .send(layout, inputStats, result, () -> {}));
    }
}
