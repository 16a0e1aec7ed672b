#define _GNU_SOURCE
#include "caret_linux.h"

#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

typedef union {
  struct cmsghdr header;
  char room[CMSG_SPACE(2 * sizeof(int))];
} Control;

long caret_send_pair(int socket, const void *bytes, size_t count, int first, int second) {
  const int pair[2] = {first, second};
  struct iovec part = {(void *)bytes, count};
  Control control = {.room = {0}};
  control.header = (struct cmsghdr){.cmsg_len = CMSG_LEN(sizeof pair), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
  memcpy(CMSG_DATA(&control.header), pair, sizeof pair);
  struct msghdr message = {.msg_iov = &part, .msg_iovlen = 1, .msg_control = &control, .msg_controllen = sizeof control};
  return sendmsg(socket, &message, 0);
}

long caret_receive_pair(int socket, void *room, size_t capacity, int pair[2]) {
  struct iovec part = {room, capacity};
  Control control;
  struct msghdr message = {.msg_iov = &part, .msg_iovlen = 1, .msg_control = &control, .msg_controllen = sizeof control};
  pair[0] = pair[1] = -1;
  long count = recvmsg(socket, &message, MSG_CMSG_CLOEXEC);
  struct cmsghdr *header = count < 0 ? NULL : CMSG_FIRSTHDR(&message);
  if (header == NULL || header->cmsg_type != SCM_RIGHTS) return count;
  memcpy(pair, CMSG_DATA(header), header->cmsg_len - CMSG_LEN(0));
  // A process that is out of descriptors may get only one.
  if (pair[0] >= 0 && pair[1] < 0) {
    close(pair[0]);
    pair[0] = -1;
  }
  return count;
}
