package dev.sortie.cli;

import dev.sortie.engine.Engine;
import dev.sortie.engine.InputPart;
import dev.sortie.engine.InputReader;
import dev.sortie.engine.OrderCheck;
import dev.sortie.engine.SortRequest;
import dev.sortie.runtime.error.ProblemException;
import dev.sortie.runtime.memory.MemoryReservation;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;

/** {@code sortie sort --check}: reports the first record of each file that is out of order. */
record LocalCheck(Engine engine, SortRequest request) {
    ExitCode run(List<InputFile> sources) {
        try (MemoryReservation reservation = engine.budget().admit(0);
                InputSequence inputs = new InputSequence(
                        sources, InputSequence.buffer(sources, false, engine.settings(), reservation))) {
            return checkEach(sources, inputs);
        }
    }

    private ExitCode checkEach(List<InputFile> sources, InputSequence inputs) {
        ExitCode exit = ExitCode.DONE;
        for (InputFile source : sources) {
            OrderCheck.Disorder found = check(source, inputs).orElse(null);
            if (found != null) {
                String detail = found.repeats()
                        ? "This record repeats the key of the one before."
                        : "This record belongs before the one that it follows.";
                exit = ExitCode.DISORDER;
                inputs.stopReading();
                CommandException.in(source.name(), found.line(), exit, detail).report();
            }
        }
        return exit;
    }

    private Optional<OrderCheck.Disorder> check(InputFile source, InputSequence inputs) {
        try (Progress progress = Progress.start();
                InputStream stream = inputs.next(progress::advance)) {
            progress.begin("checking", source.length());
            try (InputReader inputReader =
                    engine.admit(source.body(stream), request.options(), new InputPart.Whole())) {
                return new OrderCheck(engine.settings(), inputReader.records(), request.limitSpec()).run();
            }
        } catch (IOException | ProblemException e) {
            throw CommandException.in(source.name(), e);
        }
    }
}
