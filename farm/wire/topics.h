#ifndef WIRE_TOPICS_H
#define WIRE_TOPICS_H

/* What an interpreter can ask its master about, or tell it. Each topic says what its bytes hold. */

enum topic {
    TOPIC_SESSION,    /* asked or told: a value for a pool's R session, which answers with one */
    TOPIC_CHECKPOINT, /* told: a count that rises with each of a task's checkpoints, and a state */
    TOPIC_RESTORE,    /* asked: the bytes of the task's latest checkpoint */
    TOPIC_STARTED,    /* told: a struct start_interval, when the job's set-up is done */
    TOPIC_TURN, /* asked: a hash; a text if the turn is the asker's, nothing if it is not needed */
    TOPIC_TURN_OVER, /* told: a byte, 1 for success */
    TOPIC_SEGMENT,   /* asked: a struct segment_place; the segment's next bytes from there */

    /* These hold texts, each ending in a zero byte. */
    TOPIC_SOURCE, /* asked: a file's name and path; the answer is one byte and the run's copy */
    TOPIC_INPUTS, /* told: any number of "file", name, path and of "package", name, version */
    TOPIC_REMARK, /* told: words for the user, who should see them once */

    /* The supervisor tells these in the interpreter's stead. */
    TOPIC_RUNNING,           /* a struct task_progress, for a task that takes a while */
    TOPIC_SLOW_START,        /* what the interpreter is busy with, as the end of a sentence */
    TOPIC_INTERPRETER_ENDED, /* nothing */

    TOPICS,
};

#endif
