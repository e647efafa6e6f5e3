#ifndef WIRE_TOPICS_H
#define WIRE_TOPICS_H

/* What an interpreter can ask its master about, or tell it. Each topic says what its bytes hold. */

enum topic {
    TOPIC_CHECKPOINT, /* told: a task's state */
    TOPIC_RESTORE,    /* asked: the task's latest state */
    TOPIC_SESSION,    /* asked or told: a value for a pool's R session, which answers with one */

    TOPICS,
};

#endif
