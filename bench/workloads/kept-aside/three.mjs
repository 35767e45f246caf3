// three.js builds meshes, animates their scene graph and casts rays at it.
import * as three from 'three';

const random = workload.randomSource();
const scene = new three.Scene();
const shapes = [new three.TorusKnotGeometry(1, 0.3, 48, 8), new three.IcosahedronGeometry(1, 3), new three.BoxGeometry()];
const material = new three.MeshBasicMaterial();
const meshes = [];
for (let id = 0; id < 400; id++) {
  const mesh = new three.Mesh(shapes[id % shapes.length], material);
  mesh.position.set(random(21) - 10, random(21) - 10, random(21) - 10);
  (id < 40 ? scene : meshes[random(40)]).add(mesh);
  meshes.push(mesh);
}
const caster = new three.Raycaster();
const hits = [];
for (let frame = 0; frame < 400; frame++) {
  for (const mesh of meshes) mesh.rotation.set(frame / 90, mesh.position.x / 7, 0.1);
  scene.updateMatrixWorld();
  for (let ray = 0; ray < 12; ray++) {
    caster.set(new three.Vector3(random(30) - 15.1, random(30) - 15.3, 60), new three.Vector3(0, 0, -1));
    hits.push(caster.intersectObject(scene)[0]?.distance.toFixed(3));
  }
}
workload.report('hits', hits.join());
