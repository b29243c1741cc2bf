package dev.sortie.cli;

import dev.sortie.engine.Engine;
import dev.sortie.engine.Input;
import dev.sortie.engine.Intake;
import dev.sortie.engine.OrderCheck;
import dev.sortie.engine.Portion;
import dev.sortie.engine.SortRequest;
import dev.sortie.problem.ProblemException;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;

/** Checks files, each by itself. */
record LocalCheck(Engine engine, SortRequest request) {
    Exit run(List<Source> sources) {
        Exit exit = Exit.DONE;
        for (Source source : sources) {
            Optional<OrderCheck.Disorder> found = check(source);
            if (found.isPresent()) {
                String fault = found.get().repeats()
                        ? "This record repeats the key of the one before."
                        : "This record belongs before the one that it follows.";
                exit = Exit.DISORDER;
                Failure.in(source.name(), found.get().line(), exit, fault).report();
            }
        }
        return exit;
    }

    private Optional<OrderCheck.Disorder> check(Source source) {
        try (Progress progress = Progress.start();
                InputStream stream = source.open(progress)) {
            progress.begin("checking", source.length());
            try (Intake intake = engine.admit(source.body(stream), request.options(), new Portion.Whole())) {
                Input input = intake.records();
                return new OrderCheck(engine.settings(), input).run();
            }
        } catch (IOException | ProblemException e) {
            throw Failure.in(source.name(), e);
        }
    }
}
