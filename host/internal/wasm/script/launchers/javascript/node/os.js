export default { EOL: "\n" };
