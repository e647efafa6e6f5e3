/* A guest for tests. A job's set-up, and each task's fields, are steps with blanks between them:
 *
 *     once        the steps after this are taken in the first attempt only
 *     stall       never goes on
 *     die, exit   by SIGABRT, or with status 0
 *     nap         sleeps for 2 ms
 *     await:FILE  waits until the file exists
 *     touch:FILE  makes it
 *     print:TEXT  prints that, with no newline
 *     grow        fills 200 MiB, and keeps them
 *     ask         asks the master, and takes the answer as the task's value
 *     count       restores a count, and saves it plus one; from 3 on it skips the steps after this
 *     finish      sends the result now, so the steps after this are taken between tasks
 *     linger      hangs when the time comes to exit
 *     refuse      refuses the job
 *     pose:ID     shows itself as still running that task
 *     half        writes half a result
 *     forge:ID    writes a result for that task
 *     smash:PART  writes nonsense over the channel's head, tail, claims, ring or fields
 *
 * Files are in the working folder. */

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "guest/guest.h"
#include "guest/ring.h"

static struct guest guest;
static struct outcome outcome;
static bool lingers;
static char *volatile hoard;

static _Noreturn void stall(void)
{
    for (;;)
        pause();
}

static bool make_file(const char *name)
{
    const int fd = open(name, O_WRONLY | O_CREAT | O_EXCL, 0666);
    return fd >= 0 && close(fd) == 0;
}

static bool is_first_attempt(void)
{
    char name[32];
    snprintf(name, sizeof name, "tried-%" PRIu64, guest.in_task ? guest.task.id : NO_TASK);
    return make_file(name);
}

static bool count(void)
{
    const struct bytes saved = guest_restore(&guest);
    const uint8_t next = saved.size > 0 ? saved.data[0] + 1 : 1;
    guest_checkpoint(&guest, (struct bytes){&next, 1});
    return next < 3;
}

static void forge(uint64_t id, size_t missing)
{
    record_begin_result(&guest.staging, id, &(struct outcome){TASK_OK, .value = {NULL, missing}});
    ring_write_staged(&guest);
}

static void smash(const char *part)
{
    struct channel *channel = guest.channel;
    if (strcmp(part, "head") == 0)
        channel->head = guest.head += 2 * (uint64_t)RING_SIZE;
    else if (strcmp(part, "tail") == 0)
        channel->tail = UINT64_MAX / 3;
    else if (strcmp(part, "claims") == 0)
        memset((uint8_t *)channel->claims, 0xab, sizeof channel->claims);
    else if (strcmp(part, "ring") == 0)
        ring_write(&guest, bytes_of("nonsense"));
    else
        memset(channel, 0xab, offsetof(struct channel, ring));
}

/* Returns whether to go on with the next step. */
static bool take_step(const char *verb, const char *object)
{
    if (strcmp(verb, "once") == 0)
        return is_first_attempt();
    if (strcmp(verb, "count") == 0)
        return count();
    if (strcmp(verb, "stall") == 0)
        stall();
    if (strcmp(verb, "exit") == 0)
        _exit(0);
    if (strcmp(verb, "nap") == 0)
        clock_sleep(0.002);
    else if (strcmp(verb, "await") == 0)
        while (access(object, F_OK) != 0)
            clock_sleep(0.001);
    else if (strcmp(verb, "touch") == 0)
        make_file(object);
    else if (strcmp(verb, "print") == 0)
        guest.printed = fputs(object, stdout) >= 0;
    else if (strcmp(verb, "grow") == 0)
        memset(hoard = malloc(200 << 20), 1, 200 << 20);
    else if (strcmp(verb, "ask") == 0)
        outcome.value = guest_ask(&guest, TOPIC_SESSION, (struct bytes){0});
    else if (strcmp(verb, "finish") == 0)
        guest_finish(&guest, &outcome);
    else if (strcmp(verb, "linger") == 0)
        lingers = true;
    else if (strcmp(verb, "refuse") == 0)
        guest_refuse(&guest, "refused as told");
    else if (strcmp(verb, "pose") == 0)
        guest.channel->current = strtoull(object, NULL, 10);
    else if (strcmp(verb, "half") == 0)
        forge(guest.task.id, 100);
    else if (strcmp(verb, "forge") == 0)
        forge(strtoull(object, NULL, 10), 0);
    else if (strcmp(verb, "smash") == 0)
        smash(object);
    else
        abort(); /* "die" */
    return true;
}

static void follow(struct bytes script)
{
    char text[256] = "";
    if (script.size > 0)
        snprintf(text, sizeof text, "%.*s", BYTES_ARGS(script));
    for (char *rest = text, *step; (step = strsep(&rest, " ")) && *step;) {
        const char *verb = strsep(&step, ":");
        if (!take_step(verb, step ? step : ""))
            break;
    }
}

int main(void)
{
    guest_open(&guest);
    for (enum guest_event event; (event = guest_next(&guest)) != GUEST_END;) {
        outcome = (struct outcome){TASK_OK};
        follow(event == GUEST_JOB ? buffer_bytes(&guest.setup) : guest.task.fields);
        if (event == GUEST_JOB)
            guest_ready(&guest);
        else if (guest.in_task)
            guest_finish(&guest, &outcome);
    }
    if (lingers)
        stall();
    _exit(0);
}
