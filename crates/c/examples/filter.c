// Encrypts or decrypts standard input as a stream, under the 16 bytes in a key file.
//
//   filter encrypt|decrypt KEY_FILE
#include <aegret.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static ptrdiff_t read_file(void *file, uint8_t *buffer, size_t size) {
  size_t count = fread(buffer, 1, size, file);
  return ferror(file) ? -1 : (ptrdiff_t)count;
}

static ptrdiff_t write_file(void *file, const uint8_t *bytes, size_t size) {
  return fwrite(bytes, 1, size, file) == size ? (ptrdiff_t)size : -1;
}

int main(int argc, char **argv) {
  if (argc != 3 || (strcmp(argv[1], "encrypt") != 0 && strcmp(argv[1], "decrypt") != 0)) {
    fputs("usage: filter encrypt|decrypt KEY_FILE\n", stderr);
    return 2;
  }
  FILE *key_file = fopen(argv[2], "rb");
  if (!key_file) {
    perror(argv[2]);
    return EXIT_FAILURE;
  }
  uint8_t secret[17];  // One byte more, so that a longer file is refused.
  size_t secret_size = fread(secret, 1, sizeof secret, key_file);
  fclose(key_file);

  const aegret_input input = {.read = read_file, .user = stdin};
  const aegret_output output = {.write = write_file, .user = stdout};
  uint64_t damaged_at = 0;
  aegret_key *key;
  aegret_status status = aegret_key_import(&key, aegret_scheme_default(), secret, secret_size);
  if (status == AEGRET_OK) {
    status = strcmp(argv[1], "encrypt") == 0
                 ? aegret_stream_encrypt(key, NULL, 0, &input, &output, 0)
                 : aegret_stream_decrypt(key, NULL, 0, &input, &output, 0, &damaged_at);
  }
  aegret_key_free(key);

  if (status == AEGRET_OK && fflush(stdout) != 0) status = AEGRET_ERR_OUTPUT;
  if (status == AEGRET_ERR_DAMAGED) {
    fprintf(stderr, "damaged or cut at byte %" PRIu64 "\n", damaged_at);
  } else if (status != AEGRET_OK) {
    fprintf(stderr, "%s\n", aegret_status_message(status));
  }
  return status == AEGRET_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
