package dev.sortie.cluster.consensus;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * The calls on one job's name, and whether they are linearizable: whether each can be given one moment between its call and its
 * answer such that the {@link JobModel}, taking them in that order, gives the same answers (Wing and Gong's search).
 */
final class History {
    private final List<Call> calls = new ArrayList<>();
    private long ticks;

    /** One that is never answered may have taken effect at any later moment, or not at all. */
    final class Call {
        private final String description;
        private final UnaryOperator<JobModel> step;
        private final long calledAt = ticks++;
        private long answeredAt = Long.MAX_VALUE;
        private BiPredicate<JobModel, JobModel> fits = (before, after) -> !before.equals(after);
        private Object answer = "?";

        private Call(String description, UnaryOperator<JobModel> step) {
            this.description = description;
            this.step = step;
        }

        void answerChanged(boolean changed) {
            answer(changed, (before, after) -> changed != before.equals(after));
        }

        void answerRead(JobModel seen) {
            answer(seen, (before, _) -> before.equals(seen));
        }

        private void answer(Object given, BiPredicate<JobModel, JobModel> test) {
            answeredAt = ticks++;
            answer = given;
            fits = test;
        }

        private boolean isAnswered() {
            return answeredAt != Long.MAX_VALUE;
        }

        @Override
        public String toString() {
            return calledAt + ".." + (isAnswered() ? answeredAt : "") + " " + description + " -> " + answer;
        }
    }

    Call call(String description, UnaryOperator<JobModel> step) {
        calls.add(new Call(description, step));
        return calls.getLast();
    }

    long answered() {
        return calls.stream().filter(Call::isAnswered).count();
    }

    boolean isLinearizable() {
        return search(new BitSet(), JobModel.ABSENT, new HashSet<>());
    }

    private boolean search(BitSet placed, JobModel model, Set<List<Object>> tried) {
        long firstAnswer = Long.MAX_VALUE;
        for (int index = placed.nextClearBit(0); index < calls.size(); index = placed.nextClearBit(index + 1)) {
            firstAnswer = Math.min(firstAnswer, calls.get(index).answeredAt);
        }
        if (firstAnswer == Long.MAX_VALUE) {
            return true;
        }
        if (!tried.add(List.of(placed, model))) {
            return false;
        }
        for (int index = placed.nextClearBit(0); index < calls.size(); index = placed.nextClearBit(index + 1)) {
            Call call = calls.get(index);
            JobModel next = call.step.apply(model);
            if (call.calledAt < firstAnswer && call.fits.test(model, next)) {
                BitSet more = (BitSet) placed.clone();
                more.set(index);
                if (search(more, next, tried)) {
                    return true;
                }
            }
        }
        return false;
    }

    @Override
    public String toString() {
        return calls.stream().map(Call::toString).collect(Collectors.joining("\n"));
    }
}
