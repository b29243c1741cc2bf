package dev.sortie.cluster.consensus;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.sortie.job.catalog.Chunk;
import dev.sortie.job.catalog.Proposal;
import dev.sortie.job.schema.SchemaJson;
import io.microraft.RaftEndpoint;
import io.microraft.model.impl.groupop.DefaultUpdateRaftGroupMembersOpOrBuilder;
import io.microraft.model.impl.log.DefaultLogEntryOrBuilder;
import io.microraft.model.impl.log.DefaultRaftGroupMembersViewOrBuilder;
import io.microraft.model.impl.log.DefaultSnapshotChunkOrBuilder;
import io.microraft.model.impl.message.DefaultAppendEntriesFailureResponseOrBuilder;
import io.microraft.model.impl.message.DefaultAppendEntriesRequestOrBuilder;
import io.microraft.model.impl.message.DefaultAppendEntriesSuccessResponseOrBuilder;
import io.microraft.model.impl.message.DefaultInstallSnapshotRequestOrBuilder;
import io.microraft.model.impl.message.DefaultInstallSnapshotResponseOrBuilder;
import io.microraft.model.impl.message.DefaultPreVoteRequestOrBuilder;
import io.microraft.model.impl.message.DefaultPreVoteResponseOrBuilder;
import io.microraft.model.impl.message.DefaultTriggerLeaderElectionRequestOrBuilder;
import io.microraft.model.impl.message.DefaultVoteRequestOrBuilder;
import io.microraft.model.impl.message.DefaultVoteResponseOrBuilder;
import io.microraft.model.log.BaseLogEntry;
import io.microraft.model.log.LogEntry;
import io.microraft.model.log.RaftGroupMembersView;
import io.microraft.model.log.SnapshotChunk;
import io.microraft.model.message.RaftMessage;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;

/** JSON for the log and its messages. MicroRaft's types are written by their getters, never with a class name. */
public final class RaftJson {
    public static final JsonMapper MAPPER = SchemaJson.MAPPER
            .rebuild()
            .addMixIn(RaftMessage.class, MessageTypes.class)
            .addMixIn(BaseLogEntry.class, OperationTypes.class)
            .addModule(new SimpleModule()
                    .addAbstractTypeMapping(RaftEndpoint.class, Member.class)
                    .addAbstractTypeMapping(LogEntry.class, DefaultLogEntryOrBuilder.class)
                    .addAbstractTypeMapping(SnapshotChunk.class, DefaultSnapshotChunkOrBuilder.class)
                    .addAbstractTypeMapping(RaftGroupMembersView.class, DefaultRaftGroupMembersViewOrBuilder.class))
            .build();

    private RaftJson() {}

    @JsonAutoDetect(isGetterVisibility = JsonAutoDetect.Visibility.PUBLIC_ONLY)
    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, include = JsonTypeInfo.As.WRAPPER_OBJECT)
    @JsonSubTypes({
        @JsonSubTypes.Type(name = "append", value = DefaultAppendEntriesRequestOrBuilder.class),
        @JsonSubTypes.Type(name = "append-success", value = DefaultAppendEntriesSuccessResponseOrBuilder.class),
        @JsonSubTypes.Type(name = "append-failure", value = DefaultAppendEntriesFailureResponseOrBuilder.class),
        @JsonSubTypes.Type(name = "snapshot", value = DefaultInstallSnapshotRequestOrBuilder.class),
        @JsonSubTypes.Type(name = "snapshot-response", value = DefaultInstallSnapshotResponseOrBuilder.class),
        @JsonSubTypes.Type(name = "pre-vote", value = DefaultPreVoteRequestOrBuilder.class),
        @JsonSubTypes.Type(name = "pre-vote-response", value = DefaultPreVoteResponseOrBuilder.class),
        @JsonSubTypes.Type(name = "vote", value = DefaultVoteRequestOrBuilder.class),
        @JsonSubTypes.Type(name = "vote-response", value = DefaultVoteResponseOrBuilder.class),
        @JsonSubTypes.Type(name = "trigger-election", value = DefaultTriggerLeaderElectionRequestOrBuilder.class)
    })
    private interface MessageTypes {}

    @SuppressWarnings("UnusedMethod") // Jackson reads its annotations.
    private interface OperationTypes {
        @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, include = JsonTypeInfo.As.WRAPPER_OBJECT)
        @JsonSubTypes({
            @JsonSubTypes.Type(name = "proposal", value = Proposal.class),
            @JsonSubTypes.Type(name = "chunk", value = Chunk.class),
            @JsonSubTypes.Type(name = "members", value = DefaultUpdateRaftGroupMembersOpOrBuilder.class)
        })
        Object getOperation();
    }
}
