openapi: 3.1.0
info:
  title: Sortie
  version: 0.1.0
  description: |
    Sorts NDJSON, JSON, CSV, TSV and text of any size, plain or compressed with gzip, zstd, xz, bzip2, lz4 or as a
    zip of one file. The sort is stable, and records come back byte for byte, except that JSON becomes NDJSON, and
    UTF-16 and UTF-32 become UTF-8.
    A failure after a response has begun breaks the connection, so a result that ends cleanly is whole.
    An unknown parameter gets a 400. Every GET also answers HEAD, and every path OPTIONS.
    Calls under `/v1` evaluate `If-Match` and `If-None-Match`. No shared cache may keep their answers.
security:
  - apiKey: []
  - {}
paths:
  /:
    get:
      operationId: getRoot
      security: []
      summary: The console, for a browser.
      responses:
        '200':
          description: The console's page.
          content:
            text/html: {schema: {type: string}}
        '403': {$ref: '#/components/responses/Problem'}
  /v1/sort:
    parameters:
      - $ref: '#/components/parameters/by'
      - $ref: '#/components/parameters/format'
      - $ref: '#/components/parameters/delimiter'
      - $ref: '#/components/parameters/header'
      - $ref: '#/components/parameters/quote'
      - $ref: '#/components/parameters/escape'
      - $ref: '#/components/parameters/footer'
      - $ref: '#/components/parameters/comment'
      - $ref: '#/components/parameters/root'
      - $ref: '#/components/parameters/record-end'
      - $ref: '#/components/parameters/charset'
      - $ref: '#/components/parameters/limit'
      - $ref: '#/components/parameters/unique'
      - $ref: '#/components/parameters/keep'
      - $ref: '#/components/parameters/invalid'
      - $ref: '#/components/parameters/merge'
      - $ref: '#/components/parameters/shuffle'
      - $ref: '#/components/parameters/compress'
      - $ref: '#/components/parameters/Content-Digest'
    post:
      operationId: sort
      summary: Sort the body and stream the result. Nothing is kept.
      requestBody: {$ref: '#/components/requestBodies/Records'}
      responses:
        '200': {$ref: '#/components/responses/Sorted'}
        '400': {$ref: '#/components/responses/Problem'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Problem'}
        '408': {$ref: '#/components/responses/Problem'}
        '412': {$ref: '#/components/responses/Problem'}
        '413': {$ref: '#/components/responses/Problem'}
        '415': {$ref: '#/components/responses/Problem'}
        '422': {$ref: '#/components/responses/Problem'}
        '429': {$ref: '#/components/responses/Retry'}
        '500': {$ref: '#/components/responses/Problem'}
        '503': {$ref: '#/components/responses/Retry'}
        '507': {$ref: '#/components/responses/Problem'}
    put:
      operationId: sortByPut
      summary: Sort the body and stream the result. Nothing is kept.
      requestBody: {$ref: '#/components/requestBodies/Records'}
      responses:
        '200': {$ref: '#/components/responses/Sorted'}
        '400': {$ref: '#/components/responses/Problem'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Problem'}
        '408': {$ref: '#/components/responses/Problem'}
        '412': {$ref: '#/components/responses/Problem'}
        '413': {$ref: '#/components/responses/Problem'}
        '415': {$ref: '#/components/responses/Problem'}
        '422': {$ref: '#/components/responses/Problem'}
        '429': {$ref: '#/components/responses/Retry'}
        '500': {$ref: '#/components/responses/Problem'}
        '503': {$ref: '#/components/responses/Retry'}
        '507': {$ref: '#/components/responses/Problem'}
  /v1/preview:
    post:
      operationId: preview
      summary: Try a sort on the start of a file, of at most 1 MiB, which may be truncated anywhere.
      parameters:
        - $ref: '#/components/parameters/by'
        - $ref: '#/components/parameters/format'
        - $ref: '#/components/parameters/delimiter'
        - $ref: '#/components/parameters/header'
        - $ref: '#/components/parameters/quote'
        - $ref: '#/components/parameters/escape'
        - $ref: '#/components/parameters/footer'
        - $ref: '#/components/parameters/comment'
        - $ref: '#/components/parameters/root'
        - $ref: '#/components/parameters/record-end'
        - $ref: '#/components/parameters/charset'
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/unique'
        - $ref: '#/components/parameters/keep'
        - $ref: '#/components/parameters/invalid'
        - $ref: '#/components/parameters/merge'
        - $ref: '#/components/parameters/shuffle'
        - name: whole
          in: query
          description: Whether the body is the whole file. Otherwise a last record without an end is treated as truncated, and left out.
          schema: {type: boolean, default: false}
        - $ref: '#/components/parameters/Content-Digest'
      requestBody: {$ref: '#/components/requestBodies/Records'}
      responses:
        '200':
          description: How the sample is read and sorted.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Preview'}
        '400': {$ref: '#/components/responses/Problem'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Problem'}
        '408': {$ref: '#/components/responses/Problem'}
        '412': {$ref: '#/components/responses/Problem'}
        '413': {$ref: '#/components/responses/Problem'}
        '415': {$ref: '#/components/responses/Problem'}
        '422': {$ref: '#/components/responses/Problem'}
        '429': {$ref: '#/components/responses/Retry'}
        '500': {$ref: '#/components/responses/Problem'}
        '503': {$ref: '#/components/responses/Retry'}
        '507': {$ref: '#/components/responses/Problem'}
  /v1/jobs:
    post:
      operationId: submitJob
      summary: Make a job of the body or of files in a store, under a new id.
      description: The answer to an upload comes once the body is checked and on disk. With `input`, it comes once the files are listed.
      parameters:
        - $ref: '#/components/parameters/by'
        - $ref: '#/components/parameters/format'
        - $ref: '#/components/parameters/delimiter'
        - $ref: '#/components/parameters/header'
        - $ref: '#/components/parameters/quote'
        - $ref: '#/components/parameters/escape'
        - $ref: '#/components/parameters/footer'
        - $ref: '#/components/parameters/comment'
        - $ref: '#/components/parameters/root'
        - $ref: '#/components/parameters/record-end'
        - $ref: '#/components/parameters/charset'
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/unique'
        - $ref: '#/components/parameters/keep'
        - $ref: '#/components/parameters/invalid'
        - $ref: '#/components/parameters/merge'
        - $ref: '#/components/parameters/shuffle'
        - $ref: '#/components/parameters/ttl'
        - $ref: '#/components/parameters/parts'
        - $ref: '#/components/parameters/copies'
        - $ref: '#/components/parameters/filename'
        - $ref: '#/components/parameters/readers'
        - $ref: '#/components/parameters/input'
        - $ref: '#/components/parameters/output'
        - $ref: '#/components/parameters/split-size'
        - $ref: '#/components/parameters/split-records'
        - $ref: '#/components/parameters/split-by'
        - $ref: '#/components/parameters/compress'
        - $ref: '#/components/parameters/Content-Digest'
        - name: Idempotency-Key
          in: header
          description: |
            Any text. While the job exists and has not failed, the same request with this key gets the job and a 200, and
            a request with other parameters or another body gets a 409.
          schema: {type: string, minLength: 1}
      requestBody: {$ref: '#/components/requestBodies/OptionalRecords'}
      responses:
        '200': {$ref: '#/components/responses/Repeated'}
        '201': {$ref: '#/components/responses/Created'}
        '202': {$ref: '#/components/responses/Accepted'}
        '400': {$ref: '#/components/responses/Problem'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Problem'}
        '404': {$ref: '#/components/responses/Problem'}
        '408': {$ref: '#/components/responses/Problem'}
        '409': {$ref: '#/components/responses/Problem'}
        '412': {$ref: '#/components/responses/Problem'}
        '413': {$ref: '#/components/responses/Problem'}
        '415': {$ref: '#/components/responses/Problem'}
        '422': {$ref: '#/components/responses/Problem'}
        '429': {$ref: '#/components/responses/Retry'}
        '500': {$ref: '#/components/responses/Problem'}
        '502': {$ref: '#/components/responses/Problem'}
        '503': {$ref: '#/components/responses/Retry'}
        '507': {$ref: '#/components/responses/Problem'}
    get:
      operationId: listJobs
      summary: List jobs, newest first.
      description: Like every call on jobs, it shows all that has been acknowledged, and gets a 503 without a majority.
      parameters:
        - name: limit
          in: query
          description: The maximum number of jobs on a page.
          schema: {type: integer, minimum: 1, maximum: 1000, default: 100}
        - name: after
          in: query
          description: The `next` of the page before.
          schema: {type: string}
        - name: state
          in: query
          description: Only the jobs in this state.
          schema: {type: string, enum: [receiving, queued, sorting, writing, succeeded, failed]}
        - $ref: '#/components/parameters/owner'
      responses:
        '200':
          description: A page of jobs.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/JobPage'}
        '304': {$ref: '#/components/responses/NotModified'}
        '400': {$ref: '#/components/responses/Problem'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Problem'}
        '412': {$ref: '#/components/responses/Problem'}
        '503': {$ref: '#/components/responses/Retry'}
  /v1/jobs/{id}:
    parameters:
      - $ref: '#/components/parameters/id'
    put:
      operationId: submitNamedJob
      summary: Make a job under this id.
      description: |
        If a job has the id and has not failed, the answer is a 409, or a 200 if the request is a repeat: it has the same
        parameters, and either `input` or the same `Content-Digest`.
      parameters:
        - $ref: '#/components/parameters/by'
        - $ref: '#/components/parameters/format'
        - $ref: '#/components/parameters/delimiter'
        - $ref: '#/components/parameters/header'
        - $ref: '#/components/parameters/quote'
        - $ref: '#/components/parameters/escape'
        - $ref: '#/components/parameters/footer'
        - $ref: '#/components/parameters/comment'
        - $ref: '#/components/parameters/root'
        - $ref: '#/components/parameters/record-end'
        - $ref: '#/components/parameters/charset'
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/unique'
        - $ref: '#/components/parameters/keep'
        - $ref: '#/components/parameters/invalid'
        - $ref: '#/components/parameters/merge'
        - $ref: '#/components/parameters/shuffle'
        - $ref: '#/components/parameters/ttl'
        - $ref: '#/components/parameters/parts'
        - $ref: '#/components/parameters/copies'
        - $ref: '#/components/parameters/filename'
        - $ref: '#/components/parameters/readers'
        - $ref: '#/components/parameters/input'
        - $ref: '#/components/parameters/output'
        - $ref: '#/components/parameters/split-size'
        - $ref: '#/components/parameters/split-records'
        - $ref: '#/components/parameters/split-by'
        - $ref: '#/components/parameters/compress'
        - $ref: '#/components/parameters/Content-Digest'
        - name: If-None-Match
          in: header
          description: With `*`, any job that has the id gives a 412, even one that has failed.
          schema: {type: string}
      requestBody: {$ref: '#/components/requestBodies/OptionalRecords'}
      responses:
        '200': {$ref: '#/components/responses/Repeated'}
        '201': {$ref: '#/components/responses/Created'}
        '202': {$ref: '#/components/responses/Accepted'}
        '400': {$ref: '#/components/responses/Problem'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Problem'}
        '404': {$ref: '#/components/responses/Problem'}
        '408': {$ref: '#/components/responses/Problem'}
        '409': {$ref: '#/components/responses/Problem'}
        '412': {$ref: '#/components/responses/Problem'}
        '413': {$ref: '#/components/responses/Problem'}
        '415': {$ref: '#/components/responses/Problem'}
        '422': {$ref: '#/components/responses/Problem'}
        '429': {$ref: '#/components/responses/Retry'}
        '500': {$ref: '#/components/responses/Problem'}
        '502': {$ref: '#/components/responses/Problem'}
        '503': {$ref: '#/components/responses/Retry'}
        '507': {$ref: '#/components/responses/Problem'}
    get:
      operationId: getJob
      summary: Show a job, with its progress.
      parameters:
        - name: wait
          in: query
          description: Answer when the job has succeeded or failed, or after this time, of at most `1h`. The answer may come sooner, so check its `state`.
          schema: {$ref: '#/components/schemas/Duration'}
        - $ref: '#/components/parameters/owner'
      responses:
        '200': {$ref: '#/components/responses/Job'}
        '304': {$ref: '#/components/responses/NotModified'}
        '400': {$ref: '#/components/responses/Problem'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Problem'}
        '404': {$ref: '#/components/responses/Problem'}
        '412': {$ref: '#/components/responses/Problem'}
        '503': {$ref: '#/components/responses/Retry'}
    patch:
      operationId: setJobTtl
      summary: Change how long a job is kept.
      parameters:
        - name: ttl
          in: query
          required: true
          description: The new `ttl`. It counts from the job's success or, until then, from its creation.
          schema: {$ref: '#/components/schemas/Duration'}
        - $ref: '#/components/parameters/If-Match'
        - $ref: '#/components/parameters/owner'
      responses:
        '200': {$ref: '#/components/responses/Job'}
        '400': {$ref: '#/components/responses/Problem'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Problem'}
        '404': {$ref: '#/components/responses/Problem'}
        '412': {$ref: '#/components/responses/Problem'}
        '500': {$ref: '#/components/responses/Problem'}
        '503': {$ref: '#/components/responses/Retry'}
        '507': {$ref: '#/components/responses/Problem'}
    delete:
      operationId: deleteJob
      summary: Stop a job's work and free its disk. An `output` that it has published stays.
      parameters:
        - $ref: '#/components/parameters/If-Match'
        - $ref: '#/components/parameters/owner'
      responses:
        '204':
          description: The job is gone.
        '400': {$ref: '#/components/responses/Problem'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Problem'}
        '404': {$ref: '#/components/responses/Problem'}
        '412': {$ref: '#/components/responses/Problem'}
        '500': {$ref: '#/components/responses/Problem'}
        '503': {$ref: '#/components/responses/Retry'}
        '507': {$ref: '#/components/responses/Problem'}
  /v1/jobs/{id}/parts/{part}:
    parameters:
      - $ref: '#/components/parameters/id'
      - name: part
        in: path
        required: true
        description: The part's place in the input, from 1 to the job's `parts`.
        schema: {type: integer, minimum: 1, maximum: 10000}
    put:
      operationId: addPart
      summary: Upload one part, which is a whole file.
      description: |
        The format and types are inferred from the first non-empty part. A later part waits up to 30 s for it to begin, and
        then gets a 409.
        A part that failed can be sent again; one that is accepted or under way gets a 409.
        One that was accepted with the same `Content-Digest` gets a 200.
      parameters:
        - $ref: '#/components/parameters/Content-Digest'
        - $ref: '#/components/parameters/owner'
      requestBody: {$ref: '#/components/requestBodies/Records'}
      responses:
        '200': {$ref: '#/components/responses/Job'}
        '400': {$ref: '#/components/responses/Problem'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Problem'}
        '404': {$ref: '#/components/responses/Problem'}
        '408': {$ref: '#/components/responses/Problem'}
        '409': {$ref: '#/components/responses/Problem'}
        '412': {$ref: '#/components/responses/Problem'}
        '413': {$ref: '#/components/responses/Problem'}
        '415': {$ref: '#/components/responses/Problem'}
        '422': {$ref: '#/components/responses/Problem'}
        '429': {$ref: '#/components/responses/Retry'}
        '500': {$ref: '#/components/responses/Problem'}
        '503': {$ref: '#/components/responses/Retry'}
        '507': {$ref: '#/components/responses/Problem'}
  /v1/jobs/{id}/pass:
    parameters:
      - $ref: '#/components/parameters/id'
    post:
      operationId: getPass
      summary: Set a cookie with which a browser can download this job's result within a minute. The download removes it.
      parameters:
        - $ref: '#/components/parameters/owner'
      responses:
        '204':
          description: The cookie is set, unless the service has no callers and so needs none.
          headers:
            Set-Cookie:
              schema: {type: string, pattern: '^sortie-pass='}
        '400': {$ref: '#/components/responses/Problem'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Problem'}
        '404': {$ref: '#/components/responses/Problem'}
        '412': {$ref: '#/components/responses/Problem'}
        '503': {$ref: '#/components/responses/Retry'}
  /v1/jobs/{id}/result:
    parameters:
      - $ref: '#/components/parameters/id'
    get:
      operationId: getResult
      security: [{apiKey: []}, {pass: []}, {}]
      summary: Stream a job's result, or a page, a lookup, a shard or a byte range of it.
      description: |
        Waits while an uploaded job is `sorting`. A merge that has failed is tried again, and if it fails, that error is the answer.
        Any other job that has not succeeded gives a 409, and so does a job with `output`.
      parameters:
        - name: key
          in: query
          description: |
            Only the records whose first key has this value, which is read as that key's values are. Repeated, it gives the
            next keys. An empty value is an empty cell. A shuffled result has no keys.
          allowEmptyValue: true
          schema: {type: array, items: {type: string}}
        - name: from
          in: query
          description: |
            Only the records from this value on, in the result's own order. It applies to the first key that `key` does not
            give and, repeated, to the next.
          allowEmptyValue: true
          schema: {type: array, items: {type: string}}
        - name: to
          in: query
          description: Only the records before this value, which is given as for `from`.
          allowEmptyValue: true
          schema: {type: array, items: {type: string}}
        - name: offset
          in: query
          description: How many records to skip, of those that are selected. A header stays on top, and a footer at the bottom.
          schema: {$ref: '#/components/schemas/Count'}
        - $ref: '#/components/parameters/limit'
        - name: shard
          in: query
          description: Which of the `shards` to return. It does not go with `offset`, `limit`, `key`, `from` or `to`.
          schema: {type: integer, minimum: 1, maximum: 100000}
        - name: shards
          in: query
          description: The number of shards to split the result into. Concatenated in order, they are the whole result.
          schema: {type: integer, minimum: 1, maximum: 100000}
        - $ref: '#/components/parameters/compress'
        - name: Range
          in: header
          description: One range of bytes. Several, or a malformed one, are ignored.
          schema: {type: string}
        - name: If-Range
          in: header
          description: An `ETag`. Unless it matches, `Range` is ignored.
          schema: {type: string}
        - $ref: '#/components/parameters/If-Match'
        - name: If-None-Match
          in: header
          description: An `ETag`, or `*`, that gives a 304 if it matches.
          schema: {type: string}
        - $ref: '#/components/parameters/owner'
      responses:
        '200':
          description: The sorted records.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
            Content-Disposition:
              required: true
              description: A name for the download, made from the job's `filename` or else its id.
              schema: {type: string, pattern: '^attachment; filename='}
            Accept-Ranges:
              required: true
              description: A compressed result has no ranges.
              schema: {enum: [bytes, none]}
            Sortie-Order: {$ref: '#/components/headers/Sortie-Order'}
            Sortie-Unique: {$ref: '#/components/headers/Sortie-Unique'}
            Sortie-Records: {$ref: '#/components/headers/Sortie-Records'}
            Sortie-Invalid: {$ref: '#/components/headers/Sortie-Invalid'}
          content:
            application/x-ndjson: {schema: {type: string, format: binary}}
            text/csv: {schema: {type: string, format: binary}}
            text/tab-separated-values: {schema: {type: string, format: binary}}
            text/plain: {schema: {type: string, format: binary}}
            application/zstd: {schema: {type: string, format: binary}}
            application/gzip: {schema: {type: string, format: binary}}
        '206':
          description: The range that was asked for.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
            Content-Range:
              required: true
              schema: {type: string, pattern: '^bytes [0-9]+-[0-9]+/[0-9]+$'}
            Sortie-Order: {$ref: '#/components/headers/Sortie-Order'}
            Sortie-Unique: {$ref: '#/components/headers/Sortie-Unique'}
            Sortie-Invalid: {$ref: '#/components/headers/Sortie-Invalid'}
          content:
            application/x-ndjson: {schema: {type: string, format: binary}}
            text/csv: {schema: {type: string, format: binary}}
            text/tab-separated-values: {schema: {type: string, format: binary}}
            text/plain: {schema: {type: string, format: binary}}
        '304': {$ref: '#/components/responses/NotModified'}
        '400': {$ref: '#/components/responses/Problem'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Problem'}
        '404': {$ref: '#/components/responses/Problem'}
        '409': {$ref: '#/components/responses/Problem'}
        '412': {$ref: '#/components/responses/Problem'}
        '416': {$ref: '#/components/responses/Problem'}
        '429': {$ref: '#/components/responses/Retry'}
        '500': {$ref: '#/components/responses/Problem'}
        '503': {$ref: '#/components/responses/Retry'}
        '507': {$ref: '#/components/responses/Problem'}
  /v1/stores:
    get:
      operationId: listStores
      summary: List the stores that the caller may read or write.
      responses:
        '200':
          description: The stores.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/StoreList'}
        '304': {$ref: '#/components/responses/NotModified'}
        '400': {$ref: '#/components/responses/Problem'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Problem'}
        '412': {$ref: '#/components/responses/Problem'}
        '503': {$ref: '#/components/responses/Retry'}
  /v1/stores/{store}/{path}:
    parameters:
      - name: store
        in: path
        required: true
        description: The store's name.
        schema: {type: string}
      - name: path
        in: path
        required: true
        description: A directory, such as `raw/2031/`. It may have several segments, and is empty for the top of the store.
        schema: {type: string}
    get:
      operationId: listDirectory
      summary: List a directory of a store that the caller may read, in the order of the names.
      parameters:
        - name: limit
          in: query
          description: The maximum number of entries on a page.
          schema: {type: integer, minimum: 1, maximum: 1000, default: 1000}
        - name: after
          in: query
          description: The `next` of the page before.
          schema: {type: string}
      responses:
        '200':
          description: A page of entries.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/DirectoryPage'}
        '304': {$ref: '#/components/responses/NotModified'}
        '400': {$ref: '#/components/responses/Problem'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Problem'}
        '404': {$ref: '#/components/responses/Problem'}
        '412': {$ref: '#/components/responses/Problem'}
        '422': {$ref: '#/components/responses/Problem'}
        '500': {$ref: '#/components/responses/Problem'}
        '502': {$ref: '#/components/responses/Problem'}
        '503': {$ref: '#/components/responses/Retry'}
  /v1/usage:
    get:
      operationId: getUsage
      summary: Show what the caller uses of the service, and its disk quota.
      responses:
        '200':
          description: The caller's use.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Usage'}
        '304': {$ref: '#/components/responses/NotModified'}
        '400': {$ref: '#/components/responses/Problem'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Problem'}
        '412': {$ref: '#/components/responses/Problem'}
        '503': {$ref: '#/components/responses/Retry'}
  /v1/cluster:
    get:
      operationId: getCluster
      summary: Show the replicas, those that are missing, and whether there is a majority.
      description: It needs no majority itself.
      responses:
        '200':
          description: The replicas.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Cluster'}
        '304': {$ref: '#/components/responses/NotModified'}
        '400': {$ref: '#/components/responses/Problem'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Problem'}
        '412': {$ref: '#/components/responses/Problem'}
        '503': {$ref: '#/components/responses/Retry'}
  /v1/cluster/replicas/{name}:
    parameters:
      - name: name
        in: path
        required: true
        description: One of the cluster's `missing`.
        schema: {type: string}
    delete:
      operationId: removeReplica
      summary: Remove a replica that was stopped for good, so that it no longer counts towards the majority.
      description: The others then take over its copies. Keep its disk until `runsShortOfCopies` is 0. A replica that is not missing gives a 409.
      responses:
        '204':
          description: The replica is removed.
        '400': {$ref: '#/components/responses/Problem'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Problem'}
        '404': {$ref: '#/components/responses/Problem'}
        '409': {$ref: '#/components/responses/Problem'}
        '412': {$ref: '#/components/responses/Problem'}
        '503': {$ref: '#/components/responses/Retry'}
  /actuator/health:
    get:
      operationId: getHealth
      security: []
      summary: Whether all is well.
      responses:
        '200': {$ref: '#/components/responses/Health'}
        '403': {$ref: '#/components/responses/Problem'}
        '503': {$ref: '#/components/responses/Health'}
  /actuator/health/liveness:
    get:
      operationId: getLiveness
      security: []
      summary: Whether the process should be left running.
      responses:
        '200': {$ref: '#/components/responses/Health'}
        '403': {$ref: '#/components/responses/Problem'}
        '503': {$ref: '#/components/responses/Health'}
  /actuator/health/readiness:
    get:
      operationId: getReadiness
      security: []
      summary: Whether the service takes requests.
      responses:
        '200': {$ref: '#/components/responses/Health'}
        '403': {$ref: '#/components/responses/Problem'}
        '503': {$ref: '#/components/responses/Health'}
  /actuator/prometheus:
    get:
      operationId: getMetrics
      summary: Metrics for Prometheus.
      responses:
        '200':
          description: The metrics.
          content:
            text/plain: {schema: {type: string}}
            application/openmetrics-text: {schema: {type: string}}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Problem'}
        '503': {$ref: '#/components/responses/Retry'}
  /openapi.yaml:
    get:
      operationId: getOpenApi
      security: []
      summary: This document.
      responses:
        '200':
          description: This document.
          content:
            application/yaml: {schema: {type: string}}
        '403': {$ref: '#/components/responses/Problem'}
components:
  securitySchemes:
    pass:
      type: apiKey
      in: cookie
      name: sortie-pass
      description: Set by `POST /v1/jobs/{id}/pass`, and good only for that job's result.
    apiKey:
      type: http
      scheme: bearer
      description: |
        An API key, or a token of the service's OpenID provider. Needed if the service has either; each caller has jobs of its own.
        A service with neither answers a foreign `Host` or `Origin` with 403.
  parameters:
    id:
      name: id
      in: path
      required: true
      schema: {$ref: '#/components/schemas/JobId'}
    by:
      name: by
      in: query
      description: |
        Keys, separated by commas or repeated, each `FIELD[:TYPE][:desc][:nulls-first][:ignore-case][:as-written]`.
        FIELD is a JSON path, a column's name or number, in text a range of fields such as `4-5`, or empty for the whole record.
        TYPE is `text`, `text(LANGUAGE)`, `number`, `number(decimal-comma)`, `time`, `time(day-first)`, `time(month-first)`,
        `time(clock)`, `time(no-year)`, `time(month)`, `time(PATTERN)`, `natural`, `semver`, `ip` or `size`.
        One that is left out is inferred.
      schema: {type: array, items: {type: string}}
      example: ['customer.city', 'total:number:desc']
    format:
      name: format
      in: query
      description: |
        If left out, the `Content-Type`, the keys and the start of the body decide. With `auto`, delimited text is also
        taken for a table where no key names a column.
      schema: {type: string, enum: [ndjson, json, csv, tsv, text, auto]}
    delimiter:
      name: delimiter
      in: query
      description: Up to 8 bytes, in which `\t` is a tab; or `tab`; or `blanks`, for runs of spaces and tabs.
      schema: {type: string, pattern: '^[^"\r\n]+$'}
    header:
      name: header
      in: query
      description: |
        `true` searches for the row that names the columns, which is the default for CSV and TSV, and `false` says that there
        is none. With a number N, the first N rows stay on top, and the first of them names the columns.
      schema: {type: string, pattern: '^([Tt][Rr][Uu][Ee]|[Ff][Aa][Ll][Ss][Ee]|[0-9]{1,6})$'}
      example: 'true'
    quote:
      name: quote
      in: query
      description: '`none` makes the double quote an ordinary character.'
      schema: {type: string, enum: [none]}
    escape:
      name: escape
      in: query
      description: How a quote is written inside a quoted cell. `double` is RFC 4180, and `backslash` is as Spark and MySQL write it.
      schema: {type: string, enum: [double, backslash]}
    footer:
      name: footer
      in: query
      description: The last N rows that are not blank stay at the bottom, also under `limit`. With 0, a row of totals is sorted like any other.
      schema: {type: integer, minimum: 0, maximum: 10000}
    comment:
      name: comment
      in: query
      description: |
        Lines that start with this prefix, of up to 8 bytes, are not records, and go above them in input order. If it is empty,
        no line is a comment.
      allowEmptyValue: true
      schema: {type: string, maxLength: 8}
    root:
      name: root
      in: query
      description: The path of the array, inside a JSON document, whose elements are the records.
      schema: {type: string}
      example: data.items
    record-end:
      name: record-end
      in: query
      description: With `nul`, records end with a NUL byte, not a line end.
      schema: {type: string, enum: [nul]}
    charset:
      name: charset
      in: query
      description: The input's charset. UTF-16 and UTF-32 become UTF-8, and the bytes of any other come back as they are.
      schema: {type: string}
      example: windows-1252
    limit:
      name: limit
      in: query
      description: The maximum number of records to return.
      schema: {$ref: '#/components/schemas/Count'}
    unique:
      name: unique
      in: query
      description: |
        Keep one record for each value of all keys (`true`), or of any fields, which are written as in `by`. A field without
        a type or modifiers is compared as it is in `by`, if it is there. With `shuffle`, `true` compares whole records.
      schema: {type: string, default: 'false'}
    keep:
      name: keep
      in: query
      description: Which records of each group `unique` keeps, in the result's order. A number N keeps the first N.
      schema: {type: string, pattern: '^(first|last|[1-9][0-9]{0,17})$', default: first}
    invalid:
      name: invalid
      in: query
      description: Whether a record that cannot be read fails the sort, goes to the end, or is left out.
      schema: {type: string, enum: [fail, last, drop], default: fail}
    merge:
      name: merge
      in: query
      description: Each input is already in this order, and is only merged. A record out of order gets a 422 with the code `not-sorted`.
      schema: {type: boolean}
    shuffle:
      name: shuffle
      in: query
      description: |
        In place of `by`, a seed for a random order, which depends only on the seed, the file's number and the record's number
        in it. It does not go with `merge`.
      schema: {type: integer, format: int64, minimum: 0}
    compress:
      name: compress
      in: query
      description: Compress the result or, for a job, the files of its `output`.
      schema: {type: string, enum: [zstd, gzip]}
    ttl:
      name: ttl
      in: query
      description: |
        How long the job is kept, from its creation and again from its success. The setting `job-ttl` is the default, and
        `max-job-ttl` the maximum.
      schema: {$ref: '#/components/schemas/Duration'}
    parts:
      name: parts
      in: query
      description: Make a job that waits for this number of parts. The request then has no body.
      schema: {type: integer, minimum: 1, maximum: 10000}
    copies:
      name: copies
      in: query
      description: On how many replicas the job is kept; at most as many as there are.
      schema: {type: integer, minimum: 1}
    filename:
      name: filename
      in: query
      description: The name of the input's file, without slashes or control characters. The result's download is named after it.
      schema: {type: string, minLength: 1, maxLength: 255}
    readers:
      name: readers
      in: query
      description: The callers that may read the job, separated by commas or repeated; at most 100. `*` stands for every caller.
      schema: {type: array, items: {type: string}}
      example: ['bob', 'oidc:carol']
    owner:
      name: owner
      in: query
      description: |
        The caller whose job is meant, if it is not your own. A job that does not have you among its `readers` is not listed,
        and gets a 404. A reader who tries to change or delete one gets a 403.
      schema: {type: string, minLength: 1, maxLength: 260}
    input:
      name: input
      in: query
      description: |
        What the job reads in place of a body. Each is `STORE/path`, which is a file, a directory ending in `/` or a pattern
        with `*` and `**`; or another job's result, as `job:ID` or, for one that is shared with you, `job:OWNER/ID`.
      schema: {type: array, items: {type: string}}
      example: ['lake/raw/*.ndjson.gz']
    output:
      name: output
      in: query
      description: |
        Where the result is written, as `STORE/path`: one file, or with a final `/` a directory of files and a `_manifest.json`.
        An output that is in use gets a 409.
      schema: {type: string}
      example: lake/sorted/
    split-size:
      name: split-size
      in: query
      description: The most that a file of an `output` directory holds, before compression. It is 256MB unless given.
      schema: {type: string}
      example: 128MB
    split-records:
      name: split-records
      in: query
      description: The most records that a file of an `output` directory holds.
      schema: {type: integer, format: int64, minimum: 1}
    split-by:
      name: split-by
      in: query
      description: |
        The first field of `by`, for a subdirectory of `output` for each of its values. With `:hour`, `:day`, `:month` or
        `:year` there is one for each such unit of time, in UTC.
      schema: {type: string}
      example: 'ts:day'
    Content-Digest:
      name: Content-Digest
      in: header
      description: '`sha-256=:BASE64:` or `sha-512=:BASE64:` of the body as it is sent (RFC 9530). A body that differs gets a 400.'
      schema: {type: string}
    If-Match:
      name: If-Match
      in: header
      description: The strong `ETag` of the job's result. If the job has been made again since, the answer is a 412.
      schema: {type: string}
  requestBodies:
    # A generated client sends one of the types that are listed, so none is listed that would choose a format.
    Records:
      required: true
      description: |
        The whole file itself, under any type but `multipart/*`. `text/csv`, `text/tab-separated-values`,
        `application/x-ndjson` and `text/plain` choose that format, and `application/octet-stream` chooses none.
        The type's `charset=` and `header=present` or `absent` count where the query has no `charset` or `header`.
        A compressed file is known by its first bytes, and needs no header.
        A `Content-Encoding` must be `identity`, `gzip`, `x-gzip` or `zstd`. A `Content-Range` gets a 400.
      content:
        application/octet-stream: {schema: {type: string, format: binary}}
    OptionalRecords:
      description: The file, as for `/v1/sort`. With `parts` or `input` it must be empty, which in Python is `body=b''`.
      content:
        application/octet-stream: {schema: {type: string, format: binary}}
  headers:
    Location:
      required: true
      schema: {type: string, pattern: '^/v1/jobs/'}
    ETag:
      required: true
      description: A tag that a later job of the same id does not share. It is weak only for a compressed result.
      schema: {type: string, pattern: '^(W/)?"[^"]+"$'}
    Sortie-Order:
      required: true
      description: The keys with the types that were applied, percent-encoded. For a shuffle it is `:shuffle(SEED)`.
      schema: {type: string}
    Sortie-Unique:
      description: Under `unique`, the keys that it compared, written as in `Sortie-Order`.
      schema: {type: string}
    Sortie-Records:
      description: How many records follow. Like `Content-Length`, it is omitted when not known in advance, as with `unique`.
      schema: {$ref: '#/components/schemas/Count'}
    Sortie-Invalid:
      description: Under `invalid=last` or `drop`, how many of the input's records could not be read.
      schema: {$ref: '#/components/schemas/Count'}
  responses:
    Sorted:
      description: The sorted records.
      headers:
        Sortie-Order: {$ref: '#/components/headers/Sortie-Order'}
        Sortie-Unique: {$ref: '#/components/headers/Sortie-Unique'}
        Sortie-Records: {$ref: '#/components/headers/Sortie-Records'}
        Sortie-Invalid: {$ref: '#/components/headers/Sortie-Invalid'}
      content:
        application/x-ndjson: {schema: {type: string, format: binary}}
        text/csv: {schema: {type: string, format: binary}}
        text/tab-separated-values: {schema: {type: string, format: binary}}
        text/plain: {schema: {type: string, format: binary}}
        application/zstd: {schema: {type: string, format: binary}}
        application/gzip: {schema: {type: string, format: binary}}
    NotModified:
      description: '`If-None-Match` matches.'
    Created:
      description: The new job.
      headers:
        Location: {$ref: '#/components/headers/Location'}
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Job'}
    Accepted:
      description: The new job, which reads its `input` without its caller.
      headers:
        Location: {$ref: '#/components/headers/Location'}
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Job'}
    Repeated:
      description: The job that an earlier, equal request made.
      headers:
        Location: {$ref: '#/components/headers/Location'}
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Job'}
    Job:
      description: The job.
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Job'}
    Health:
      description: The state of the service.
      content:
        application/vnd.spring-boot.actuator.v3+json:
          schema: {$ref: '#/components/schemas/Health'}
        application/json:
          schema: {$ref: '#/components/schemas/Health'}
    Problem:
      description: What is wrong, and what to do about it.
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
    Unauthorized:
      description: The API key or token is missing, wrong or expired.
      headers:
        WWW-Authenticate:
          required: true
          schema: {type: string, pattern: '^Bearer'}
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
    Retry:
      description: The same request may succeed later.
      headers:
        Retry-After:
          required: true
          schema: {type: integer}
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
  schemas:
    Count: {type: integer, format: int64, minimum: 0}
    JobId: {type: string, pattern: '^[A-Za-z0-9_-][A-Za-z0-9_.:+-]{0,127}$'}
    Duration: {type: string, pattern: '^[0-9]{1,9}[smhd]$'}
    Format: {type: string, enum: [ndjson, json, csv, tsv, text]}
    Job:
      type: object
      additionalProperties: false
      required: [id, state, parameters, inputBytes, inputRecords, invalidRecords, createdAt, expiresAt, replicas, stats]
      properties:
        id: {$ref: '#/components/schemas/JobId'}
        owner: {type: string, description: 'The caller who made it. Omitted if the service has no callers.'}
        readers:
          type: array
          description: The other callers that may read it. Omitted if there are none.
          items: {type: string}
        state: {type: string, enum: [receiving, queued, sorting, writing, succeeded, failed]}
        filename: {type: string}
        parameters:
          type: object
          description: The query that made the job, as it was given.
          additionalProperties: {type: array, items: {type: string}}
        format: {$ref: '#/components/schemas/Format'}
        dialect:
          type: object
          description: The parameters with which `/v1/preview` reads a page of the result. Omitted until the format has been inferred.
          additionalProperties: {type: string}
        order: {type: string, description: 'The keys with their types. Omitted until the types have been inferred.'}
        unique: {type: string, description: 'Under `unique`, the keys that it compares, with their types.'}
        inputBytes: {$ref: '#/components/schemas/Count'}
        inputRecords: {$ref: '#/components/schemas/Count'}
        invalidRecords:
          $ref: '#/components/schemas/Count'
          description: Under `invalid=last` or `drop`, how many records of the accepted input could not be read.
        outputRecords:
          $ref: '#/components/schemas/Count'
          description: How many records the result has. Omitted until that is known.
        createdAt: {type: string, format: date-time}
        expiresAt: {type: string, format: date-time}
        parts:
          type: object
          additionalProperties: false
          required: [expected, accepted]
          properties:
            expected: {type: integer, minimum: 1}
            accepted: {type: array, items: {type: integer, minimum: 1}}
        progress: {$ref: '#/components/schemas/Progress'}
        output:
          type: object
          description: Where the job writes. `files` and `bytes` are given once it has succeeded.
          additionalProperties: false
          required: [path]
          properties:
            path: {type: string}
            files: {type: integer, minimum: 0}
            bytes: {$ref: '#/components/schemas/Count'}
        replicas:
          type: array
          description: The number of records that each replica sorted.
          items:
            type: object
            additionalProperties: false
            required: [name, records]
            properties:
              name: {type: string}
              records: {$ref: '#/components/schemas/Count'}
        stats:
          type: object
          additionalProperties: false
          required: [runs, spilledBytes, mergePasses]
          properties:
            runs: {$ref: '#/components/schemas/Count'}
            spilledBytes: {$ref: '#/components/schemas/Count'}
            mergePasses: {$ref: '#/components/schemas/Count'}
        problem:
          $ref: '#/components/schemas/Problem'
          description: Why the job failed or, while it is `sorting`, why its last merge did. That merge is tried again.
    Progress:
      type: object
      description: |
        How far a job with `input` or `output` has got. Bytes are as stored. The totals grow as the tasks of later stages
        become known, and what is done shrinks when a replica is lost.
      additionalProperties: false
      required: [inputFiles, bytesRead, bytesToRead, bytesWritten, tasksDone, tasksTotal, stages, running]
      properties:
        inputFiles: {type: integer, minimum: 0}
        bytesRead: {$ref: '#/components/schemas/Count'}
        bytesToRead: {$ref: '#/components/schemas/Count'}
        bytesWritten: {$ref: '#/components/schemas/Count'}
        tasksDone: {type: integer, minimum: 0}
        tasksTotal: {type: integer, minimum: 0}
        stages:
          type: array
          items:
            type: object
            additionalProperties: false
            required: [name, tasks, done]
            properties:
              name: {$ref: '#/components/schemas/Stage'}
              tasks: {type: integer, minimum: 0}
              done: {type: integer, minimum: 0}
        running:
          type: array
          description: The tasks that are under way.
          items:
            type: object
            additionalProperties: false
            required: [stage, task, replica]
            properties:
              stage: {$ref: '#/components/schemas/Stage'}
              task: {type: integer, minimum: 0}
              replica: {type: string}
    Stage: {type: string, enum: [plan, sort, merge, partition, write, commit, cleanup]}
    Preview:
      type: object
      additionalProperties: false
      required: [format, dialect, fields, order, keys, records, sorted, inputRecords, invalidRecords, whole]
      properties:
        format: {$ref: '#/components/schemas/Format'}
        dialect:
          type: object
          description: The parameters that read a result of this input in the same format.
          additionalProperties: {type: string}
        fields:
          type: array
          items:
            type: object
            additionalProperties: false
            required: [name, by]
            properties:
              name: {type: string, description: What to call the field. It is empty for the whole record.}
              by: {type: string, description: The field as it is written in `by`.}
        order: {type: string, description: The keys with their types.}
        unique: {type: string, description: 'Under `unique`, the keys that it compares, with their types.'}
        keys:
          type: array
          items:
            type: object
            additionalProperties: false
            required: [by, type, inferred, descending]
            properties:
              by: {type: string}
              type: {type: string}
              inferred: {type: boolean}
              descending: {type: boolean}
        records: {$ref: '#/components/schemas/Rows'}
        sorted: {$ref: '#/components/schemas/Rows'}
        inputRecords: {$ref: '#/components/schemas/Count'}
        invalidRecords:
          $ref: '#/components/schemas/Count'
          description: Under `invalid=last` or `drop`, how many of them could not be read.
        whole: {type: boolean, description: Whether all of the file was sorted.}
    Rows:
      type: array
      maxItems: 100
      items:
        type: object
        additionalProperties: false
        required: [cells]
        properties:
          cells: {type: array, description: One for each field., items: {type: [string, 'null']}}
          invalid: {type: string, description: 'The text of a record that cannot be parsed, or whose key does not fit its type. It has no cells.'}
    JobPage:
      type: object
      additionalProperties: false
      required: [jobs, next]
      properties:
        jobs: {type: array, items: {$ref: '#/components/schemas/Job'}}
        next: {type: [string, 'null'], description: 'The `after` of the following page; null on the last.'}
    StoreList:
      type: object
      additionalProperties: false
      required: [stores]
      properties:
        stores:
          type: array
          items:
            type: object
            additionalProperties: false
            required: [name, kind, read, write]
            properties:
              name: {type: string}
              kind: {type: string, enum: [s3, volume]}
              read: {type: boolean, description: Whether the caller may use it as `input`.}
              write: {type: boolean, description: Whether the caller may use it as `output`.}
    DirectoryPage:
      type: object
      additionalProperties: false
      required: [entries, next]
      properties:
        entries:
          type: array
          items:
            type: object
            additionalProperties: false
            required: [name, directory]
            properties:
              name: {type: string, description: A directory's ends with a slash.}
              directory: {type: boolean}
              bytes: {$ref: '#/components/schemas/Count'}
        next: {type: [string, 'null'], description: 'The `after` of the following page; null on the last.'}
    Usage:
      type: object
      description: One caller's use of all replicas together. Memory and disk are in bytes.
      additionalProperties: false
      required: [caller, diskUsed, diskQuota, memoryUsed, requests, jobs, queuedJobs, runningJobs]
      properties:
        caller: {type: string, description: Empty if the service has no callers.}
        diskUsed: {$ref: '#/components/schemas/Count'}
        diskQuota: {$ref: '#/components/schemas/Count'}
        memoryUsed: {$ref: '#/components/schemas/Count'}
        requests: {$ref: '#/components/schemas/Count'}
        jobs: {$ref: '#/components/schemas/Count'}
        queuedJobs: {$ref: '#/components/schemas/Count'}
        runningJobs: {$ref: '#/components/schemas/Count'}
    Cluster:
      type: object
      additionalProperties: false
      required: [replicas, unresponsive, missing, majority, runsShortOfCopies]
      properties:
        unresponsive:
          description: The names of the replicas that do not answer now, but have been silent for less than `lost-after`.
          type: array
          items: {type: string}
        missing:
          description: The names of the replicas that belong to the cluster and are lost.
          type: array
          items: {type: string}
        majority:
          description: Whether this replica can reach a majority of the voters. Without one, calls on jobs get a 503.
          type: boolean
        runsShortOfCopies:
          description: The runs that have fewer reachable copies than their jobs ask for. Damaged copies do not count.
          type: integer
        replicas:
          description: The replicas that respond now.
          type: array
          items:
            type: object
            description: A replica, with its memory and disk in bytes.
            additionalProperties: false
            required: [name, memoryUsed, memoryLimit, diskUsed, diskQuota, voter, leader, full, leaving, clockSkewSeconds]
            properties:
              name: {type: string}
              memoryUsed: {$ref: '#/components/schemas/Count'}
              memoryLimit: {$ref: '#/components/schemas/Count'}
              diskUsed: {$ref: '#/components/schemas/Count'}
              diskQuota: {$ref: '#/components/schemas/Count'}
              voter: {type: boolean, description: Whether it counts towards the majority. At most five do.}
              leader: {type: boolean, description: Whether it leads the voters.}
              full: {type: boolean, description: 'Whether it has under 1 MiB of room, and so gets no new data.'}
              leaving: {type: boolean, description: 'Whether it is stopping for good, and handing over its vote and copies.'}
              clockSkewSeconds:
                description: How far its clock is ahead of the time that most replicas agree on; negative if behind.
                type: integer
                format: int64
    Health:
      type: object
      required: [status]
      properties:
        status: {type: string}
    Problem:
      type: object
      description: RFC 9457.
      additionalProperties: false
      required: [title, status, code, detail]
      properties:
        title: {type: string}
        status: {type: integer, minimum: 400, maximum: 599}
        code:
          type: string
          description: What went wrong, as one of the stable codes that the manual lists. More may be added.
        detail: {type: string}
        file: {type: string, description: 'The file concerned, as `STORE/path` or `job:ID`.'}
        line: {type: integer, format: int64, minimum: 1, description: 'The line of the input, as an editor counts.'}
        key: {type: string, description: The sort key concerned.}
        traceId: {type: string, pattern: '^[0-9a-f]{32}$', description: 'The trace of the request, if tracing is on.'}
        part: {type: integer, minimum: 1}
        limit: {type: integer, format: int64, description: The limit that was exceeded.}
        fixes:
          type: array
          description: >-
            The fixes that the detail suggests, each as the parameters to set. A `by` or `unique` among them is one
            key, which replaces the one that `key` names.
          items: {type: object, additionalProperties: {type: string}}
