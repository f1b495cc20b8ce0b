// The module _ludus_message reads a message in its binary form, and gives the objects that its JSON would.
#define Py_BUILD_CORE_BUILTIN
#include <Python.h>
#include <internal/pycore_long.h>

// These two follow manifest.Kind and manifest.Table.
enum kind { BOOL, INT, ENUM, SET, XY, FLOAT, TEXT, ARRAY, LIST, STRUCT };
struct row {
  int kind, size, is_signed, first, count, items_offset, name, offset, counter;
};

static PyObject *table, *names, *record, *forms, *buffer, *no_arguments;
static const struct row *rows;

static inline uint64_t load(const struct row *type, const char *at) {
  switch (type->size) {
  case 1: return type->is_signed ? (int64_t)*(int8_t *)at : *(uint8_t *)at;
  case 2: return type->is_signed ? (int64_t)*(int16_t *)at : *(uint16_t *)at;
  case 4: return type->is_signed ? (int64_t)*(int32_t *)at : (int64_t)*(uint32_t *)at;
  }
  return *(uint64_t *)at;
}

static inline PyObject *integer(uint64_t value, int is_signed) {
  if (value < 256) return _PyLong_FromUnsignedChar(value);
  return is_signed ? PyLong_FromLongLong(value) : PyLong_FromUnsignedLongLong(value);
}

static PyObject *misfit(void) { return PyErr_Format(PyExc_ValueError, "the game's message does not fit its manifest"); }

// Takes over an item, and gives up the list if there is none.
static inline PyObject *put(PyObject *list, int index, PyObject *item) {
  if (!item) return Py_DECREF(list), NULL;
  PyList_SET_ITEM(list, index, item);
  return list;
}

static PyObject *decode(const struct row *type, const char *at);

static PyObject *decode_items(const struct row *type, const char *at, uint64_t count) {
  if (count > (uint64_t)type->count) return misfit();
  at += type->items_offset;
  if (type->kind == TEXT) return PyUnicode_DecodeUTF8(at, count, NULL);
  const struct row *item = rows + type->first;
  PyObject *list = PyList_New(count);
  if (item->kind == INT && item->size == 1 && !item->is_signed)
    for (int i = 0; list && i < (int)count; i++) PyList_SET_ITEM(list, i, _PyLong_FromUnsignedChar(at[i]));
  else
    for (int i = 0; list && i < (int)count; i++) list = put(list, i, decode(item, at + i * item->size));
  return list;
}

static PyObject *decode_struct(const struct row *type, const char *at, PyObject *form) {
  PyObject *made = PyBaseObject_Type.tp_new((PyTypeObject *)form, no_arguments, NULL);
  for (const struct row *field = rows + type->first, *end = field + type->count; made && field < end; field++) {
    PyObject *value = field->counter < 0
                          ? decode(field, at + field->offset)
                          : decode_items(field, at + field->offset, load(rows + field->counter, at + rows[field->counter].offset));
    if (!value || PyObject_GenericSetAttr(made, PyTuple_GET_ITEM(names, field->name), value)) Py_CLEAR(made);
    Py_XDECREF(value);
  }
  return made;
}

static PyObject *decode(const struct row *type, const char *at) {
  switch (type->kind) {
  case FLOAT: return PyFloat_FromDouble(type->size == 4 ? *(float *)at : *(double *)at);
  case STRUCT: return decode_struct(type, at, record);
  case ARRAY: return decode_items(type, at, type->count);
  case TEXT:
  case LIST: return decode_items(type, at, *(uint32_t *)at);
  }
  uint64_t code = load(type, at);
  PyObject *list;
  switch (type->kind) {
  case INT: return integer(code, type->is_signed);
  case BOOL: return code ? Py_True : Py_False;
  case ENUM: return code < (uint64_t)type->count ? Py_NewRef(PyTuple_GET_ITEM(names, type->first + code)) : misfit();
  case XY:
    list = PyList_New(2);
    if (list) list = put(list, 0, integer(code % type->count, 0));
    return list ? put(list, 1, integer(code / type->count, 0)) : NULL;
  }
  list = PyList_New(__builtin_popcountll(code));
  for (int i = 0; list && code; code &= code - 1) PyList_SET_ITEM(list, i++, _PyLong_FromUnsignedChar(__builtin_ctzll(code)));
  return list;
}

// prepare(table, names, record, forms, buffer): forms has a class for each kind of message, and record is that of a struct inside one.
static PyObject *prepare(PyObject *module, PyObject *arguments) {
  if (!PyArg_ParseTuple(arguments, "SO!O!O!Y", &table, &PyTuple_Type, &names, &PyType_Type, &record, &PyTuple_Type, &forms, &buffer)) return NULL;
  Py_INCREF(arguments);  // and so all of them, for good
  rows = (const struct row *)PyBytes_AS_STRING(table);
  no_arguments = PyTuple_New(0);
  Py_RETURN_NONE;
}

// read() waits for the next message. The host gives each whole, and stdin never ends.
static PyObject *read_message(PyObject *module, PyObject *unused) {
  if (!rows) return PyErr_Format(PyExc_RuntimeError, "prepare was not called");
  char *bytes = PyByteArray_AS_STRING(buffer);
  if (read(0, bytes, PyByteArray_GET_SIZE(buffer)) < 0) return PyErr_SetFromErrno(PyExc_OSError);
  uint32_t kinds = PyTuple_GET_SIZE(forms), kind = kinds > 1 ? *(uint32_t *)bytes : 0;
  return kind < kinds ? decode_struct(rows + kind, bytes, PyTuple_GET_ITEM(forms, kind)) : misfit();
}

static PyMethodDef functions[] = {{"prepare", prepare, METH_VARARGS}, {"read", read_message, METH_NOARGS}, {0}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "_ludus_message", .m_methods = functions};

PyObject *PyInit__ludus_message(void) { return PyModuleDef_Init(&definition); }
